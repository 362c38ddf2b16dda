// Page one: the brief. report.typ follows it, and lays out the pages.
#let data = json(bytes(sys.inputs.data))
#let words = data.words
#let (ink, soft, rule) = (rgb("#1b2430"), rgb("#566070"), rgb("#dde1e7"))
#let hue(name) = rgb(data.colours.at(name))
#let strong-hue(colour) = color.mix((colour, 55%), (ink, 45%), space: rgb)
#let part(item, name) = item.at(name, default: "")

#let tile(title, body, aside: none, stroke: rule) = block(width: 100%, inset: 10pt, radius: 7pt, stroke: 0.7pt + stroke, spacing: 8pt, {
  block(below: 0.7em, sticky: true)[#text(weight: "bold", fill: soft, title) #h(1fr) #text(size: 0.85em, fill: soft, aside)]
  body
})
#let pill(colour, body) = box(inset: (x: 10pt, y: 6pt), radius: 20pt, fill: colour.lighten(84%), text(size: 14pt, weight: "bold", fill: strong-hue(colour), body))
#let dot = circle(radius: 4pt, fill: hue("main"), stroke: 1pt + white)
#let ring = circle(radius: 3.4pt, fill: white, stroke: 1.2pt + soft)
#let stretch(from, to, height, fill) = place(horizon, dx: from * 1%, rect(width: (to - from) * 1%, height: height, radius: 2pt, fill: fill))
#let mark(at, shape) = if at != none { place(horizon, dx: at * 1% - 10pt, box(width: 20pt, align(center, shape))) }

#let gauge(marks) = box(width: 100%, height: 13pt, {
  stretch(0, 100, 5pt, rule)
  stretch(marks.passes_from, marks.passes_to, 5pt, hue("good").lighten(66%))
  for end in (marks.passes_from, marks.passes_to) { if 0 < end and end < 100 { mark(end, rect(width: 1.4pt, height: 13pt, fill: ink)) } }
  mark(marks.today, ring)
  if marks.low != none { stretch(marks.low, marks.high, 3pt, hue("main")) }
  mark(marks.value, dot)
})

#let target(item) = (
  {
    [#item.name #text(weight: "bold", part(item, "shown"))#part(item, "segment")]
    if part(item, "about") != "" [\ #text(size: 0.85em, fill: soft, item.about)]
    if part(item, "caution") != "" [\ #text(size: 0.85em, fill: strong-hue(hue("second")), item.caution)]
  },
  align(center, stack(spacing: 3pt, text(size: 0.85em, part(item, "bound")), if item.marks != none { align(left, gauge(item.marks)) })),
  text(weight: "bold", fill: strong-hue(hue((met: "good", missed: "bad", unproven: "second").at(item.standing))), item.result),
)

#let bars(rows) = grid(columns: (auto, 1fr, auto), column-gutter: 7pt, row-gutter: 5pt, align: (left + horizon, left + horizon, right + horizon),
  ..rows.map(((name, length, value, colour)) => (
    name, rect(width: calc.max(length, 1) * 1%, height: 6pt, radius: 2pt, fill: hue(colour)), value,
  )).flatten())

#let risk(item) = {
  text(weight: "bold", item.short)
  if "lengths" in item {
    let (own, other) = item.lengths.split().map(float)
    set text(size: 0.88em)
    block(spacing: 0.7em, text(fill: soft, item.title))
    bars(((item.own, own, item.value, "bad"), (item.other, other, item.against, "muted")))
  }
}

#let what-if(slider, ends) = tile(data.brief.question, aside: slider.setting, {
  box(width: 100%, height: 12pt, {
    stretch(0, 100, 5pt, rule)
    for (from, to) in slider.passing { place(dy: 14pt, box(width: 100%, height: 0pt, stretch(100 * from - 0.5, 100 * to + 0.5, 3pt, hue("good")))) }
    mark(100 * slider.at, circle(radius: 5.5pt, fill: hue("main"), stroke: 1pt + white))
  })
  set text(size: 0.88em, fill: soft)
  if ends.len() > 0 [\ #v(2pt) ← #ends.at(0) #h(1fr) #if slider.passing.len() > 0 [#box(rect(width: 10pt, height: 4pt, fill: hue("good"))) #words.passes #h(1fr)] #ends.at(1) →]
})

#let brief = {
  let item = data.brief
  set text(size: 10.5pt)
  text(size: 15pt, weight: "bold", data.title)
  block(above: 0.8em, text(fill: soft, item.subtitle))
  if item.warnings != "" { block(width: 100%, inset: 10pt, radius: 7pt, stroke: 1.5pt + hue("bad"), text(size: 12pt, weight: "bold", item.warnings)) }
  block(above: 1.4em, grid(columns: 3, gutter: 6pt, align: horizon, pill(rgb(item.tone), item.verdict), if item.risk_count != "" { pill(hue("second"), item.risk_count) }, text(fill: soft, part(item, "standing"))))
  block(above: 1.4em, text(size: if item.headline.clusters().len() > 110 { 14pt } else { 18pt }, weight: "bold", item.headline))
  if item.recommendation != "" { block(above: 1.1em, text(size: 12pt)[#text(fill: soft, words.recommended) #item.recommendation]) }
  block(above: 1.4em, below: 8pt, radius: 7pt, stroke: 0.7pt + rule, grid(
    columns: (1fr,) * item.figures.len(), inset: 10pt, stroke: (x, y) => if x > 0 { (left: 0.7pt + rule) },
    ..item.figures.map(figure => {
      let colour = (better: strong-hue(hue("good")), worse: strong-hue(hue("bad"))).at(part(figure, "tone"), default: soft)
      set text(size: 0.9em)
      stack(spacing: 8pt, text(weight: "bold", fill: soft, figure.label), [#text(size: 22pt, weight: "bold", figure.value) #text(fill: soft, part(figure, "unit"))], text(fill: colour, part(figure, "detail")))
    }),
  ))
  if item.targets.len() > 0 {
    let key = if item.targets.at(0).marks != none [#box(dot, baseline: 1pt) #item.key #if item.draws_today [#h(6pt) #box(ring, baseline: 1pt) #words.today]]
    tile(words.targets, aside: key, grid(columns: (1fr, 1.1fr, auto), column-gutter: 14pt, row-gutter: 9pt, align: horizon, ..item.targets.map(target).flatten()))
  }
  if part(item, "next") != "" { tile(words.next, text(weight: "bold", item.next)) }
  if item.risks.len() == 0 { tile(words.risks, item.no_risks) } else {
    tile(words.risks, stroke: hue("second"), grid(columns: (1fr,) * calc.min(item.risks.len(), 2), column-gutter: 24pt, row-gutter: 12pt, ..item.risks.map(risk)))
  }
  if item.weakest != "" { tile(item.weakest, bars(item.bars)) }
  if item.slider != none { what-if(item.slider, item.ends) }
  set text(size: 9pt)
  for name in ("cautions", "sign_offs") { if item.at(name).len() > 0 { tile(words.at(name), list(..item.at(name))) } }
}
