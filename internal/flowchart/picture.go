package flowchart

import (
	"math"
	"slices"
)

// loopReach is how far a node's link to itself stands out from it.
const loopReach = 26

// loopSides returns the side, across the flow, of each loop that a node may have.
func loopSides() []float64 { return []float64{1, -1} }

// picture is a chart with everything in its place.
type picture struct {
	size point
	// figures has each subgraph before what is in it.
	figures []figure
	lines   []line
}

type figure struct {
	*node
	centre, size point
	caption      caption
}

type caption struct {
	block
	centre point
}

// line is an edge, from its tail to its head.
type line struct {
	*edge
	// Each of points is joined to the next by a curve that leaves and arrives
	// along the flow. A loop's four are one Bézier curve instead.
	points  []point
	flow    direction
	caption caption
}

func (l *layout) picture() *picture {
	root := l.boxes[l.root]
	p := &picture{size: point{math.Ceil(root.size.x), math.Ceil(root.size.y)}}
	l.addFigures(p, root)
	for _, span := range l.spans {
		pieces := []*piece{span}
		for above := span.above; above != nil; above = above.above {
			pieces = slices.Insert(pieces, 0, above)
		}
		for below := span.below; below != nil; below = below.below {
			pieces = append(pieces, below)
		}
		var points []point
		for _, part := range pieces {
			corner := l.cornerOf(part.in.node)
			for _, at := range part.points {
				points = append(points, corner.plus(at))
			}
		}
		if span.stroke != invisible {
			p.lines = append(p.lines, line{span.edge, inOrder(points, span.reversed), span.in.flow, caption{span.text, l.cornerOf(span.in.node).plus(span.tag)}})
		}
	}
	return p
}

func (l *layout) addFigures(p *picture, group *box) {
	for _, b := range group.inner {
		centre := l.centreOf(b.node)
		f := figure{b.node, centre, b.size, caption{b.text, centre}}
		switch b.shape {
		case subgraph:
			f.caption.centre = l.cornerOf(b.node).plus(b.title)
		case cylinder:
			f.caption.centre.y += rim * 0.75
		}
		p.figures = append(p.figures, f)
		l.addFigures(p, b)
		for i, e := range b.loops {
			if e.stroke != invisible {
				p.lines = append(p.lines, f.loop(e, group.flow, loopSides()[i]))
			}
		}
	}
}

// loop returns a link from a figure to itself, with its label beyond it.
func (f figure) loop(e *edge, flow direction, side float64) line {
	const opening = 8
	text, half := wrap(e.label, edgeText), flow.turn(f.size).x/2
	tag := flow.turn(point{side * (half + loopReach + flow.turn(tagSize(text)).x/2), 0})
	out := func(y float64) point { return flow.turn(point{side * (half + loopReach + 2), y}) }
	on := func(y float64) point { return f.shape.meet(f.size, out(y), flow.turn(point{0, y})) }
	points := []point{on(-opening), out(-opening), out(opening), on(opening)}
	for i := range points {
		points[i] = points[i].plus(f.centre)
	}
	return line{e, points, flow, caption{text, f.centre.plus(tag)}}
}
