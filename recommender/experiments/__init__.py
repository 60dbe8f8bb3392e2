"""Job lists as they were shown, what they led to, and A/B tests of the models behind them."""
