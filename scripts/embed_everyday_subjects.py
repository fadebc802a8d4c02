"""Rebuilds the embeddings of the everyday subjects, against which a search's subject is judged."""

import numpy as np

from cutdown.measure.subjects import EVERYDAY_SUBJECTS_PATH, PEOPLE_PATH, embed_subjects
from cutdown.models.siglip import embed_texts

SUBJECTS = """
a man, a woman, a child, a baby, a face, a family, a crowd, a hand, feet, a worker, a police
officer, a musician, an athlete, a cook, a teacher, a dog, a cat, a horse, a bird, a fish, an
insect, a deer, a bear, a chicken, a squirrel, a frog, a car, a truck, a bus, a bicycle, a
motorcycle, a boat, a plane, a train, a tractor, a wheel, an engine, a road, a street, a bridge, a
house, a tower, a church, a shop, a wall, a window, a door, a roof, stairs, a fence, a floor, a
ceiling, a kitchen, a bedroom, a bathroom, an office, a garage, a classroom, a restaurant, a stage,
a stadium, a station, a market, a factory, a park, a garden, a farm, a forest, a field, a mountain,
a beach, the sea, a river, the sky, clouds, rain, snow, fire, a sunset, night, a tree, grass, a
flower, leaves, rocks, sand, dirt, water, wood, metal, concrete, fur, cloth, paper, glass, plastic,
a table, a chair, a sofa, a bed, a lamp, a shelf, a box, a bag, a bottle, a cup, a plate, a knife, a
pan, a tool, a machine, a rope, a book, a phone, a computer, a television, a camera, a toy, a ball,
a guitar, a flag, a sign, a painting, a statue, a shirt, a dress, shoes, a hat, a helmet, an
umbrella, bread, meat, fruit, vegetables, cheese, cake, soup, coffee, walking, running, jumping,
dancing, sitting, sleeping, eating, cooking, talking, singing, driving, swimming, climbing,
cleaning, repairing, reading, playing, shopping, an interview, a concert, a party, football, a race,
a meeting, a ceremony, text, a logo, a chart, a cartoon, a video game, a web page, a title card, a
blur, darkness, a shadow, a light, a pattern
"""
PEOPLE = "a person, people, a man, the man, a woman, the woman, a child, the kids, a boy, a girl"

subjects = [subject.strip() for subject in " ".join(SUBJECTS.split()).split(",")]
np.save(EVERYDAY_SUBJECTS_PATH, embed_texts(subjects).astype(np.float16))
np.save(PEOPLE_PATH, embed_subjects(PEOPLE.split(", ")).astype(np.float16))
print(f"Embedded {len(subjects)} subjects")
