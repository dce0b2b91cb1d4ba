sector: Industrials
