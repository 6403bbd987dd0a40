package flowchart

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"
)

// name returns what a screen reader says of the chart: its first few nodes. The source tells the rest.
func (c *chart) name() string {
	const mostNamed = 8
	var labels []string
	for _, n := range c.nodes[:min(len(c.nodes), mostNamed)] {
		labels = append(labels, strings.Join(strings.Fields(n.label), " "))
	}
	name := "Flowchart: " + strings.Join(labels, ", ")
	if len(c.nodes) > mostNamed {
		name += fmt.Sprintf(" and %d more", len(c.nodes)-mostNamed)
	}
	return name
}

// canvas is SVG in the making. Text reaches it only through html.EscapeString.
type canvas struct{ strings.Builder }

func (c *canvas) printf(format string, values ...any) { fmt.Fprintf(c, format, values...) }

// pixels is a length as SVG has it.
func pixels(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10, 'f', -1, 64) }

func (p point) String() string { return pixels(p.x) + " " + pixels(p.y) }

func (p *picture) svg(name string) string {
	var c canvas
	c.printf(`<svg role="img" aria-label="%s" width="%s" height="%s" viewBox="0 0 %s" font-size="%d" text-anchor="middle">`,
		html.EscapeString(name), pixels(p.size.x), pixels(p.size.y), p.size, fontSize)
	for _, f := range p.figures {
		c.figure(f)
	}
	for _, l := range p.lines {
		c.line(l)
	}
	for _, l := range p.lines {
		if len(l.caption.lines) > 0 {
			c.rectangle("tag", l.caption.centre, tagSize(l.caption.block), point{4, 4})
			c.text(l.caption)
		}
	}
	c.printf("</svg>")
	return c.String()
}

func (c *canvas) figure(f figure) {
	class, half := "node", f.size.times(0.5)
	if f.shape == subgraph {
		class = "subgraph"
	}
	c.printf("<g>")
	if corners := f.shape.corners(f.size); corners != nil {
		c.printf(`<path class="node" d="M`)
		for _, corner := range corners {
			c.printf(" %s", f.centre.plus(corner))
		}
		c.printf(`Z"></path>`)
	} else {
		c.rectangle(class, f.centre, f.size, f.shape.radii(f.size))
	}
	switch corner := f.centre.minus(half); f.shape {
	case doubleCircle:
		inner := f.size.minus(point{rim + 2, rim + 2})
		c.rectangle(class, f.centre, inner, inner.times(0.5))
	case subroutine:
		c.printf(`<path class="node" d="M%sv%[3]sM%[2]sv%[3]s"></path>`, corner.plus(point{rim, 0}), corner.plus(point{f.size.x - rim, 0}), pixels(f.size.y))
	case cylinder:
		c.printf(`<path class="node" d="M%sa%s 0 0 0 %s"></path>`, corner.plus(point{0, rim}), point{half.x, rim}, point{f.size.x, 0})
	}
	c.text(f.caption)
	c.printf("</g>")
}

func (c *canvas) rectangle(class string, centre, size, radii point) {
	corner := centre.minus(size.times(0.5))
	c.printf(`<rect class="%s" x="%s" y="%s" width="%s" height="%s" rx="%s" ry="%s"></rect>`,
		class, pixels(corner.x), pixels(corner.y), pixels(size.x), pixels(size.y), pixels(radii.x), pixels(radii.y))
}

func (c *canvas) text(t caption) {
	const baseline = lineHeight/2 + 0.35*fontSize
	for i, line := range t.lines {
		y := t.centre.y - t.size.y/2 + float64(i)*lineHeight + baseline
		c.printf(`<text x="%s" y="%s">%s</text>`+"\n", pixels(t.centre.x), pixels(y), html.EscapeString(line))
	}
}

func (c *canvas) line(l line) {
	points := slices.Clone(l.points)
	last := len(points) - 1
	points[0] = c.tip(l.tail, points[1], points[0])
	points[last] = c.tip(l.head, points[last-1], points[last])

	c.printf(`<path class="edge" d="M%s`, points[0])
	if l.from == l.to {
		c.printf("C%s %s %s", points[1], points[2], points[3])
	} else {
		c.curve(points, l.flow)
	}
	switch l.stroke {
	case dotted:
		c.printf(`" stroke-width="1.4" stroke-dasharray="3 4"></path>`)
	case thick:
		c.printf(`" stroke-width="3"></path>`)
	default:
		c.printf(`" stroke-width="1.4"></path>`)
	}
}

// curve continues a path from the first of some points through the others.
func (c *canvas) curve(points []point, flow direction) {
	inLine := func(i int) bool { return math.Abs(flow.turn(points[i].minus(points[i-1])).x) < 0.05 }
	for i := 1; i < len(points); i++ {
		switch from, to := points[i-1], points[i]; {
		case !inLine(i):
			half := flow.turn(point{0, flow.turn(to.minus(from)).y / 2})
			c.printf("C%s %s %s", from.plus(half), to.minus(half), to)
		case i+1 == len(points) || !inLine(i+1):
			c.printf("L%s", to)
		}
	}
}

// tip draws the mark at the end of a line that comes from a point, and returns where the line should stop.
func (c *canvas) tip(t tip, from, end point) point {
	if t == noTip {
		return end
	}
	const r = tipLength / 2
	back := from.minus(end)
	back = back.times(r / math.Hypot(back.x, back.y))
	aside, middle, base := point{back.y, -back.x}, end.plus(back), end.plus(back.times(2))
	switch t {
	case roundTip:
		c.rectangle("tip", middle, point{tipLength, tipLength}, point{r, r})
	case crossTip:
		end, base = end.plus(back.times(0.5)), base.plus(back.times(0.5))
		c.printf(`<path class="edge" stroke-width="2" d="M%sL%sM%sL%s"></path>`, end.plus(aside), base.minus(aside), end.minus(aside), base.plus(aside))
	default:
		c.printf(`<path class="tip" d="M%s %s %sZ"></path>`, end, base.plus(aside), base.minus(aside))
	}
	return middle.plus(back.times(0.5))
}
