"""Write a game or an input predictor that snesbench can run."""
