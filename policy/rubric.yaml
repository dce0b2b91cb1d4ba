# yaml-language-server: $schema=../.schemas/rubric.json
# How scores become actions. A review keeps the rubric it was gathered with.
dimensions:
  thesis_alignment:
    weight: 0.40
    asks: Does the evidence still support the reason for owning it?
    anchors:
      10: The latest quarters, the segment that it rests on and the guidance all confirm it.
      8: On track. The quarters or the segment show what was forecast, and guidance does not undercut it.
      5: Mixed evidence, or nothing new either way.
      2: A claim that it rests on has failed, or the quarters and the guidance both run against it.
      0: The reason for owning it is gone.
  valuation_signal:
    weight: 0.25
    asks: How much of the thesis does the price already assume?
    anchors:
      10: In the cheapest fifth of its five years and cheaper than its peers, with the business intact.
      8: Cheaper than its five-year median or its peers, and the price assumes less than the thesis expects.
      5: Fair. Near its median and its peers, or apart by as much as its growth explains.
      2: Among the dearest of its five years or well above its peers, and needs more than the thesis promises.
      0: No plausible outcome justifies the price.
  news_sentiment:
    weight: 0.20
    asks: Did recent news change the outlook?
    anchors:
      10: Fresh, material good news that the price has not absorbed.
      8: Good news on balance, from primary sources.
      5: Quiet, balanced, or already in the price.
      2: Material bad news.
      0: News that threatens the business, such as fraud or insolvency.
  price_structure:
    weight: 0.15
    asks: Does the price trend agree with the thesis?
    anchors:
      10: Above both averages, near its high, and ahead of the benchmark.
      8: Above both averages.
      5: Sideways, or between its averages.
      2: Below both averages and behind the benchmark.
      0: At new lows, and falling faster than the benchmark.

# The composite is the weighted mean of the scores, divided by 10. Under `trim`, the action is EXIT.
thresholds:
  buy_more: 0.70
  hold: 0.40
  trim: 0.20

min_weight_scored: 0.5    # with less of the weight scored, the action is UNSCORED
broken_thesis_score: 2    # a thesis_alignment at or under this caps the action at TRIM
unscored_counts_as: 5     # a buy must still hold with each unscored dimension at this score
carry_days: 28            # how long a quiet symbol's scores may be carried

# Ended hypotheses give a thesis its health, and poor health raises every threshold.
health:
  half_life_days: 30
  weakening_raises: 0.05
  failing_raises: 0.10
  late_raises: 0.05       # more, in the last third of its horizon or past it, unless it is strong
