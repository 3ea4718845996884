"""Write a game or an input predictor that snesbench can run."""

from snesbench.game import Game, Picture, serve_game
from snesbench.predictor import Predictor, serve_predictor

__all__ = ["Game", "Picture", "Predictor", "serve_game", "serve_predictor"]
