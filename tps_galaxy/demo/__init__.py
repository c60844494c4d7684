"""The demo: a simulated panel and cemetery, from genomes to dates."""
