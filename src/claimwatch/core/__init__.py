"""Every source in one shape, with what was known on each date: claims, members and stays."""
