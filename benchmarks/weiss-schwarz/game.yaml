format_version: 1
slug: weiss-schwarz
name: Weiss Schwarz
description: The large catalogue that search is measured on.
card_key: [slug]  # every row is a card, as it is for the peers
columns:
  slug: code
  text: ability
  set: expansion
  number: sid
  flavour: flavor_text
  traits: attributes
  ignore: [set, release, price]
attributes:
  side: {type: choice}
  color: {type: choice, choices: [RED, BLUE, YELLOW, GREEN]}
  level: {type: number}
  cost: {type: number}
  power: {type: number}
  soul: {type: number}
  trigger: {type: list}
  traits: {type: list}
formats:
  standard:
    rules:
      - {id: deck-size, exactly: 50}
      - {id: copies, per: name, max: 4}
      - {id: climaxes, where: "type:climax", max: 8}
