"""Every doubt about what a user's input means. Each is one function, with a code, and one rule.

If the evidence settles it, do the right thing and say so in one `Note`. If it does not, and the
readings give different answers, raise `Doubt`. If it cannot change the answer, say nothing.
"""
