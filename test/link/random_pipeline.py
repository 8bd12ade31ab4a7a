"""Random GLSL pipelines whose outputs are often constant, equal, nearly equal or unread."""

import random
from dataclasses import dataclass

LANES = "xyzw"
LAYOUTS = {
    "tesc": "layout(vertices = 3) out;",
    "tese": "layout(triangles) in;",
    "geom": "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;",
}


@dataclass
class Varying:
    location: int
    width: int
    length: int  # 0 if it is no array
    interpolation: str

    def declaration(self, direction: str, per_vertex: bool) -> str:
        shape = "[]" * per_vertex + (f"[{self.length}]" if self.length else "")
        name = f"{direction}{self.location}"
        place = f"layout(location = {self.location})"
        return f"{place} {self.interpolation} {direction} {type_of(self.width)} {name}{shape};"

    def vectors(self, direction: str, vertex: str) -> list[str]:
        name = f"{direction}{self.location}{vertex}"
        return [f"{name}[{i}]" for i in range(self.length)] or [name]


def type_of(width: int) -> str:
    return "float" if width == 1 else f"vec{width}"


def scalars_of(rng: random.Random, inputs: list[Varying], vertex: str) -> list[str]:
    every = [
        f"{vector}.{lane}"
        for varying in inputs
        for vector in varying.vectors("in", vertex)
        for lane in LANES[: varying.width]
    ]
    dynamic = [
        f"in{v.location}{vertex}[int(pushed * 8) % {v.length}].x" for v in inputs if v.length
    ]
    return rng.sample(every, max(1, len(every) // 2)) + dynamic[: rng.randrange(2)]


def stores(rng: random.Random, outputs: list[Varying], vertex: str, scalars: list[str]) -> str:
    """Writes every component, and then some of them again."""
    pool = ["0.5", "0.25", *(rng.choice(scalars) + rng.choice(["", " * 0.5"]) for _ in range(4))]
    targets = [(vector, v.width) for v in outputs for vector in v.vectors("out", vertex)]

    def store(vector: str, width: int) -> str:
        values = rng.choices(rng.sample(pool, rng.choice([1, 2, 4])), k=width)
        if rng.random() < 0.3:
            return " ".join(f"{vector}.{LANES[i]} = {value};" for i, value in enumerate(values))
        return (
            f"{vector} = {type_of(width)}({', '.join(values)}){rng.choice(['', '', ' + pushed'])};"
        )

    lines = [store(*target) for target in targets]
    for target in rng.sample(targets, 2):
        lines.append(f"if (pushed > {rng.choice([0, 1])}) {{ {store(*target)} }}")
    return "\n".join(lines)


def main_of(rng: random.Random, stage: str, inputs: list[Varying], outputs: list[Varying]) -> str:
    if stage == "vert":
        scalars = [f"a[{i}].{lane}" for i in (1, 2) for lane in LANES]
        return f"gl_Position = a[0];\n{stores(rng, outputs, '', scalars)}"
    if stage == "tesc":
        own = "[gl_InvocationID]"
        return f"""gl_out{own}.gl_Position = gl_in{own}.gl_Position;
            gl_TessLevelInner[0] = 2; gl_TessLevelOuter = float[](2, 2, 2, 2);
            {stores(rng, outputs, own, scalars_of(rng, inputs, own))}"""
    if stage == "tese":
        corners = " + ".join(f"gl_TessCoord[{i}] * gl_in[{i}].gl_Position" for i in range(3))
        scalars = [*scalars_of(rng, inputs, "[0]"), *scalars_of(rng, inputs, "[2]")]
        return f"gl_Position = {corners};\n{stores(rng, outputs, '', scalars)}"
    if stage == "geom":
        body = stores(rng, outputs, "", scalars_of(rng, inputs, "[i]"))
        return f"""for (int i = 0; i < 3; i++) {{
            gl_Position = gl_in[i].gl_Position; {body} EmitVertex(); }}"""
    terms = enumerate(scalars_of(rng, inputs, ""))
    sums = "\n".join(f"result[{n % 4}] += {1 + n / 16} * {scalar};" for n, scalar in terms)
    return f"result = gl_FragCoord.xyxy * vec4(1, 1, 0.3, 0.7) / 32;\n{sums}"


def random_pipeline(seed: int) -> dict[str, str]:
    """The source of each stage."""
    rng = random.Random(seed)
    stages = ["vert", *["tesc", "tese"] * (seed % 2), *["geom"] * (seed // 2 % 2), "frag"]
    sources, inputs = {}, []
    for stage in stages:
        outputs = [
            Varying(
                2 * n, rng.randint(1, 4), rng.choice([0, 0, 0, 2]), rng.choice(["", "", "flat"])
            )
            for n in range(0 if stage == "frag" else 7)
        ]
        lines = [
            "#version 460",
            LAYOUTS.get(stage, ""),
            "layout(push_constant) uniform Pushed { float pushed; };",
            "layout(location = 0) in vec4 a[3];" * (stage == "vert"),
            "layout(location = 0) out vec4 result;" * (stage == "frag"),
            *(v.declaration("in", stage in LAYOUTS) for v in inputs),
            *(v.declaration("out", stage == "tesc") for v in outputs),
            f"void main() {{\n{main_of(rng, stage, inputs, outputs)}\n}}\n",
        ]
        sources[stage], inputs = "\n".join(lines), outputs
    return sources
