"""Services of home, money and getting about."""
