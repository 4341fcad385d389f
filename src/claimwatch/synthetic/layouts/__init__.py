"""One module for each source: it sizes the simulation and writes it as the publisher would."""
