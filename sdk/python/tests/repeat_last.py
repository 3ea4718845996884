"""The built-in predictor repeat-last, as a program."""

import snesbench


class RepeatLast:
    last = 0

    def observe(self, pad: int) -> None:
        self.last = pad

    def guess(self, count: int) -> list[int]:
        print("a debug line, which does no harm")
        return [self.last] * count


if __name__ == "__main__":
    snesbench.serve_predictor(RepeatLast, name="Python repeat-last", version="1")
