"""What a game costs under exact fit, under rules of growth and in a fixed grid."""

__all__: list[str] = []
