"""Arrays in, arrays out: weighted summaries, intervals, dependence and paired differences."""
