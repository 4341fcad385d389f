"""One made-up population and its care, as arrays. It knows nothing of any publisher's layout.

Days count from 1970-01-01, money is in cents, and an index of NONE stands for an empty slot.
"""
