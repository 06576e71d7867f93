"""Seeded random programs on tensors.

A program grows a statement at a time, and keeps those that plain PyTorch can run and differentiate. An
*exact* one has small integers in several dtypes, so it may compare and round. A *smooth* one has float64 and
transcendental functions. A *whole* one has only statements that must fuse.
"""

import random
import textwrap
from dataclasses import dataclass

import torch
from torch.utils.checkpoint import checkpoint

ARGUMENTS = "a", "b", "c", "d"
# What PyTorch raises for a statement that makes no sense.
ERRORS = (RuntimeError, IndexError, ValueError, TypeError)

# In a template, `x` and `y` are tensors, `k` is a small integer, `i` and `j` are axes of `x`, and `t` is a
# number that no value equals. PyTorch never saves `buffer`, so it may be updated at any time.
SHARED = """
    {x} + {y} | {x} - {y} | {x} * {y} | {x} * {k} | {k} - {x} | -{x} | {x} ** 2
    {x} + buffer | ({x} - buffer) * {y} | ({x} - buffer) ** 2 | {x}.clone() | {x}.contiguous()
    {x}.sum() | {x}.sum({i}) | {x}.sum({i}, keepdim=True) | {x} * {y}.detach() | torch.ones_like({x})
    torch.where({x} > {t}, {x}, {y}) | {x}.masked_fill({y} < {t}, {k}) | {x} * ({y} > {t})
    torch.add({x}, {y}, alpha={k}) | {x} @ ({x}.sum(0).flatten()[: {x}.shape[-1]] + 1)
    {x}[:].cumsum({i}) | {x}.tile(2) | {x}.tril() | {x}.diag_embed() | {x}[:].repeat_interleave(2, {i})
"""
EXACT = """
    {x}.abs() | {x}.relu() | torch.maximum({x}, {y}) | {x}.amax({i}) | {x}.min() | {x}.floor() | {x}.sign()
    {x} > {y} | {x} == {k} | {x}.float() | {x}.double() | {x}.long() | {x}.to(torch.int16) | {x}.type_as({y})
    ({x} > 0).any({i}) | {x} * 2.0 | {x}.nan_to_num() | {x}.round()
"""
SMOOTH = """
    {x}.exp() | {x}.tanh() | {x}.sigmoid() | torch.special.erfc({x}) | torch.special.ndtr({x}) | {x}.sin()
    {x} / ({y} * {y} + 1) | ({x} * {x} + 1).log() | ({x} * {x} + 1).rsqrt() | 2 ** {x}.cos() | {x}.clamp({t})
    F.gelu({x}) | F.silu({x}) | F.softplus({x}) | F.logsigmoid({x}) | torch.logaddexp({x}, {y})
    {x}.mean({i}) | {x}.var({i}, correction=0) | {x}.softmax({i}) | {x}.log_softmax({i}) | {x}.logsumexp({i})
    {x}[:].cumprod({i}) | {x}.prod({i}) | {x}.nanmean({i}) | {x}.nansum()
"""
VIEWS = """
    {x}[0] | {x}[-1] | {x}[1:] | {x}[..., ::2] | {x}[None] | {x}[:, :1] | {x}[..., 1] | {x}[:0] | {x}.detach()
    {x}.transpose({i}, {j}) | {x}.mT | {x}.movedim({i}, {j}) | {x}.reshape(-1) | {x}.view(-1)
    {x}.reshape(2, -1) | {x}.unsqueeze({i}) | {x}.squeeze() | {x}.expand(2, *{x}.shape)
    {x}.expand_as({y}) | {x}.diagonal() | {x}.narrow({i}, 1, 1) | {x}.flatten(-2)
"""
WRITES = """
    {x} += {y} | {x} *= {k} | {x}.sub_({y}) | {x}.mul_({y}) | {x}.neg_() | {x}.zero_() | {x}.copy_({y})
    {x}[0] = {k} | {x}[..., 1:] = {y} | {x}[-1] = {y}.sum() | {x}[{x} > {t}] = {k} | {x}[..., 0] *= {k}
    {x}.view(-1)[0] = {k} | {x}.mT[0] += 1 | {x}.masked_fill_({y} > {t}, {k}) | {x}.fill_({k})
"""
BREAKS = """
    {x}.cummax({i})[0] | {x}.flip({i}) | torch.stack([{x}, {x}]) | {x}[{x} > {t}] | {x}.unbind({i})[0]
    {x}.index_select({i}, torch.tensor([0, 0])) | F.pad({x}, (1, 2), value={k})
    ({x} * {x} + 1.0).norm(dim={i}) | torch.cat([{x}, {y}], {i}) | {x}.chunk(2, {i})[-1] | {x}[[0, -1]]
    {x}[:, [0, 0]] | {x}.diff(dim={i}) | {x}.gather({i}, ({y} > 0).long())
    {x}.scatter_add({i}, ({y} > 0).long(), {y}) | {x}.argmax({i}) | {x}.sort(dim={i}, stable=True)[0]
    {x}.argsort(dim={i}, descending=True, stable=True) | {x}.diag()
    {x}.index_add({i}, torch.zeros({y}.shape[{i}], dtype=int), {y}) | {x}.take(({y} > 0).long()) | {x}.trace()
    torch.einsum("...j,...j", {x}, {y}) | torch.tensordot({x}, {y}, 1) | torch.outer({x}, {y}) | {x}.roll({k})
    torch.linalg.cross({x}, {y}) | torch.trapezoid({x}, dim={i}) | {x}.repeat(2, 1, 1) | torch.inner({x}, {y})
    Product.apply({x}, {y}) | product({x} + 1, {y}) | torch.vmap(lambda row: row * row)({x} + 1)
    checkpoint(lambda u, v: (u - v) * u, {x}, {y}, use_reentrant=False)
    checkpoint(inner, {x}, use_reentrant=False) | {x} @ {y}.mT | {x} + {y}.numel() * len({y}.tolist())
    torch.func.grad(lambda u: (u * u).sum())({x}.detach() + 1)
"""
EFFECTS = """
    buffer.data.mul_(2) | buffer.add_(1) | buffer[...] = {k} | buffer.numpy()[...] += 1
    {x}.register_hook(lambda g: None if g is None else g * 2) | {x}.retain_grad() | {x}.detach().add_(1)
    with torch.no_grad(): {x}.mul_(2) | with torch.inference_mode(): kept.append({x} * 2)
    with torch.autograd.graph.save_on_cpu(): kept.append({x} * {y})
    kept.append(torch.autograd.grad(({x} * {y}).sum(), {y}, retain_graph=True)[0].contiguous().clone())
"""


def _templates(*tables):
    return [it.strip() for table in tables for line in table.strip().splitlines() for it in line.split("|")]


class Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx, a, b):
        ctx.save_for_backward(a, b)
        return a * b + 1

    @staticmethod
    def backward(ctx, g):
        a, b = ctx.saved_tensors
        return (3 * g * b).sum_to_size(a.shape), (g * a).sum_to_size(b.shape)


@dataclass
class Program:
    seed: int
    is_exact: bool
    is_whole: bool
    source: str = ""

    def inputs(self):
        """The leaves, the arguments that are views of them, and the buffer."""
        rng, generator = random.Random(self.seed), torch.Generator().manual_seed(self.seed)
        full, leaves, arguments = (
            [rng.choice((1, 2, 3, 3, 4)) for _ in range(rng.choice((1, 2, 2, 3, 4)))],
            [],
            [],
        )
        for _ in ARGUMENTS:
            shape = [1 if rng.random() < 0.1 else it for it in full][rng.choice((0, 0, 0, 1, len(full))) :]
            axes, step = list(range(len(shape))), rng.choice((1, 1, 2))
            if rng.random() < 0.5:
                rng.shuffle(axes)
            stored = [shape[axis] * step for axis in axes]
            if self.is_exact:
                dtype = rng.choice((torch.float64, torch.float64, torch.float32, torch.float32, torch.int32))
                leaf = torch.randint(-3, 4, stored, generator=generator).to(dtype)
            else:
                leaf = torch.randn(stored, generator=generator, dtype=torch.float64)
            leaves.append(leaf.requires_grad_(leaf.is_floating_point() and rng.random() < 0.7))
            view = leaf[(slice(None, None, step),) * len(shape)].permute(
                [axes.index(it) for it in sorted(axes)]
            )
            arguments.append(view if step > 1 or axes != sorted(axes) else leaf)
        return leaves, arguments, torch.ones(full[-1], dtype=torch.float64)

    def scope(self, buffer, wrap):
        names = {"torch": torch, "F": torch.nn.functional, "checkpoint": checkpoint, "Product": Product}
        return {
            **names,
            "product": Product.apply,
            "inner": wrap(lambda u: u * u + u),
            "buffer": buffer,
            "kept": [],
        }


def _storage(tensor):
    return tensor.untyped_storage()._cdata


class _Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.program = Program(seed, self.rng.random() < 0.5, self.rng.random() < 0.5)
        self.lines, self.names = [], list(ARGUMENTS)
        # Those that a whole program may write to.
        self.writable = set()
        self.replay()

    def replay(self):
        self.leaves, arguments, buffer = self.program.inputs()
        self.values = self.program.scope(buffer, lambda f: f) | dict(zip(ARGUMENTS, arguments, strict=True))
        exec("\n".join(self.lines), self.values)

    def is_sound(self, checks_backward):
        tensors = [self.values[name] for name in self.values if name in self.names]
        if not all(
            it.dim() <= 5 and it.numel() <= 300 and (it.detach().double().abs() < 200).all() for it in tensors
        ):
            return False
        ends = (
            [it.sum() for it in tensors + self.values["kept"] if it.requires_grad] if checks_backward else []
        )
        if ends:
            torch.autograd.grad(
                ends, [it for it in self.leaves if it.requires_grad], None, True, allow_unused=True
            )
        return True

    def offer(self, line, new=None):
        """Adds the line if it is valid."""
        self.names += [new] if new else []
        try:
            exec(line, self.values)
            if self.is_sound(checks_backward=new is None):
                self.lines.append(line)
                return True
        except ERRORS:
            pass
        if new:
            self.names.remove(new)
        else:
            self.replay()
        return False

    def pick(self, names):
        return self.rng.choice(names[-3:] if self.rng.random() < 0.6 else names)

    def fill(self, template, x, y):
        rank = max(self.values[x].dim(), 1)
        i, j = (self.rng.randrange(-rank, rank) for _ in range(2))
        return template.format(
            x=x, y=y, i=i, j=j, k=self.rng.choice((-2, 2, 3)), t=round(self.rng.uniform(-1, 1), 7)
        )

    def step(self, new):
        rng, is_whole = self.rng, self.program.is_whole
        x, y = self.pick(self.names), self.pick(self.names)
        kind = rng.choices(
            ("op", "view", "write", "other", "break", "effect"), (8, 4, 4, 2, *[2 * (not is_whole)] * 2)
        )[0]
        if kind == "op":
            line = self.fill(rng.choice(_templates(SHARED, EXACT if self.program.is_exact else SMOOTH)), x, y)
            # A view in there would need a gradient and have no history.
            prefix = "with torch.no_grad(): " if rng.random() < 0.08 and "[" not in line else ""
            if self.offer(f"{prefix}{new} = {line}", new) and self.values[new] is not self.values[x]:
                self.writable.add(new)
        elif kind == "view":
            line = self.fill(rng.choice(_templates(VIEWS)), x, y)
            is_plain = x in self.writable and "detach" not in line and "expand" not in line
            if self.offer(f"{new} = {line}", new) and is_plain:
                self.writable.add(new)
        elif kind == "write":
            targets = [name for name in self.names if name in self.writable] if is_whole else self.names
            x = self.pick(targets) if targets else None
            if x and not (is_whole and _storage(self.values[x]) == _storage(self.values[y])):
                self.offer(self.fill(rng.choice(_templates(WRITES)), x, y))
        elif kind == "break":
            self.offer(f"{new} = {self.fill(rng.choice(_templates(BREAKS)), x, y)}", new)
        elif kind == "effect":
            self.offer(self.fill(rng.choice(_templates(EFFECTS)), x, y))
        elif rng.random() < 0.25:
            self.offer(self.fill("if ({x}.sum() > {t}): kept.append({y})", x, y))
            self.writable.clear()
        elif rng.random() < 0.5:
            self.offer(f"kept.append({x})")
        elif x not in ARGUMENTS:
            self.names.remove(x)
            self.offer(f"del {x}")


def generate(seed):
    writer = _Writer(seed)
    try:
        for index in range(writer.rng.randint(4, 24)):
            writer.step(f"v{index}")
        writer.replay()
    except RuntimeError:
        # PyTorch takes a view for a leaf if it gained a history that nothing has yet looked at.
        return generate(seed + 2**32)
    results = [name for name in writer.names[len(ARGUMENTS) : -1] if writer.rng.random() < 0.4]
    body = "\n".join([*writer.lines, f"return [{', '.join([*results, writer.names[-1]])}]"])
    writer.program.source = f"def program({', '.join(ARGUMENTS)}):\n{textwrap.indent(body, '    ')}"
    return writer.program
