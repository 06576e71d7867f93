"""Random programs, from templates of lines. Each is tried as it is written, so only the last can raise."""

import random
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass

from stegun import BreakError


def templates(text):
    return [template.strip() for line in text.split("\n") for template in line.split(";") if template.strip()]


@dataclass
class Grammar:
    """In a template, a lone capital is one of `choices[capital]`, or else one of the values so far."""

    expressions: list[str]
    statements: list[str]
    choices: dict[str, list[str]]
    # From a seed, the arguments by name and the program's globals, which may refer to them.
    setting: Callable
    is_value: Callable
    may_raise: bool = True

    def generate(self, seed, length=14):
        rng, lines = random.Random(seed), []
        arguments, scope = self.setting(seed)
        names, scope = list(arguments), scope | arguments
        for _ in range(50 * length):
            is_new = rng.random() < 0.7
            template = rng.choice(self.expressions if is_new else self.statements)
            line = f"v{len(lines)} = " * is_new + self._fill(template, names, rng)
            with warnings.catch_warnings(action="ignore"):
                try:
                    exec(line, scope)
                except Exception as error:
                    if self.may_raise and not isinstance(error, NameError) and rng.random() < 0.01:
                        lines.append(line)
                        break
                    continue
                lines.append(line)
                if is_new and self.is_value(scope[line.split()[0]]):
                    names.append(line.split()[0])
            if len(lines) == length:
                break
        returned = ", ".join(rng.sample(names, rng.randint(1, len(arguments))) + names[-1:])
        body = "".join(f"    {line}\n" for line in [*lines, f"return {returned}"])
        return f"def program({', '.join(arguments)}):\n{body}"

    def _fill(self, template, names, rng):
        values = {letter: rng.choice(names[-3:] if rng.random() < 0.5 else names) for letter in "ABC"}
        return re.sub(
            r"(?<![\w.\"])[A-Z](?![\w\"])",
            lambda it: values.get(it[0]) or rng.choice(self.choices[it[0]]),
            template,
        )

    def run(self, source, seed, wrap):
        """The result or the kind of error, the arguments afterwards, and the globals."""
        arguments, scope = self.setting(seed)
        exec(source, scope)
        with warnings.catch_warnings(action="ignore"):
            try:
                result = wrap(scope["program"])(*arguments.values())
            except Exception as error:
                if isinstance(error, BreakError | NameError):
                    raise
                result = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
        return result, list(arguments.values()), scope
