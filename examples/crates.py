"""Crates on a see-saw, drawn with pygame. A click drops another. `crates.py FRAMES` stops after so many."""
import sys

import pygame
import tumble.d2 as tb

world = tb.World(pixels_per_meter=50)
world.add_body(type="static", position=(400, 560)).add_collider(tb.Shape.plane())
plank = world.add_body(position=(400, 480))
plank.add_collider(tb.Shape.box((500, 16)))
world.add_joint(b=plank)
crate = tb.Shape.box((40, 40))
for place in range(12):
    world.add_body(position=(200 + 35 * place, 400 - 45 * place), rotation=0.2 * place).add_collider(crate)

screen = pygame.display.set_mode((800, 600))
clock = pygame.time.Clock()
pens = tb.DrawCalls(
    segment=lambda start, end, color: pygame.draw.aaline(screen, tuple(color), start, end),
    polygon=lambda corners, color: pygame.draw.polygon(screen, tuple(color), corners),
)

for _ in range(int(sys.argv[1]) if sys.argv[1:] else sys.maxsize):
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            sys.exit()
        if event.type == pygame.MOUSEBUTTONDOWN:
            world.add_body(position=event.pos).add_collider(crate)
    world.advance(clock.tick(60) / 1000)
    screen.fill("white")
    world.draw(pens, interpolated=True, view=((0, 0), screen.get_size()))
    pygame.display.flip()
