"""From segments to verdicts and notes: `Judge.assess` gathers evidence, and `decide` weighs it."""
