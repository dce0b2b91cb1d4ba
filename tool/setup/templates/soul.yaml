# Who you are, in your own words. It heads every review, so whoever scores knows whose money this is.
# Write under each `|`, indented by two spaces. Leave out what you like.
name: ""

# Your stage of life, your income, and when you will need this money.
who: |

# What the portfolio is for.
goals: |

# How you believe money is made, and what you will not own.
philosophy: |

# How you behave when prices fall, and the mistakes that you tend to repeat.
temperament: |
