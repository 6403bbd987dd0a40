package flowchart

import (
	"cmp"
	"math"
	"slices"
)

// Distances, in pixels.
const (
	padding = 14 // inside a subgraph
	margin  = 2  // around the chart, for the width of lines
	// These are the widths at which labels wrap.
	nodeText, pointedText, edgeText, titleText = 190, 120, 140, 240
)

// box is a node with its size and place.
type box struct {
	*node
	text block
	size point
	// centre is taken from the top left corner of the subgraph around it.
	centre point
	loops  []*edge

	// The rest is for a subgraph. Its title's centre is taken from its own corner.
	flow   direction
	inner  []*box
	pieces []*piece
	title  point
}

// piece is the part of an edge that lies directly in one subgraph. It runs with the
// flow, between two boxes. Where one is nil, it ends at a port on the subgraph's border.
type piece struct {
	*edge
	in, upper, lower *box
	// above and below are the pieces that go on inside upper and lower, if any do.
	above, below *piece
	// reversed says that the edge points against the flow.
	reversed bool
	// port is how far across the flow the port is from the subgraph's centre. pull is where the edge's
	// other end lay in the last pass, and ports are sorted by it.
	port, pull float64
	// points and tag, the centre of the label, are taken from the subgraph's corner.
	points []point
	tag    point
	text   block
}

// layout is a chart whose boxes and edges are being placed.
type layout struct {
	*chart
	boxes map[*node]*box
	// spans has each edge's piece in the innermost subgraph that holds both its ends. Loops have none.
	spans []*piece
	// These count what one pass has made.
	vertices, crossings int
}

// layOut returns the clearest of a few passes. A subgraph is laid out before what
// is around it, so each pass tells the next where the edges through its ports lead.
func (c *chart) layOut() (*picture, error) {
	l := newLayout(c)
	var best *picture
	fewest, spent := math.MaxInt, 0
	// Each pass moves either the ports by which edges enter or those by which they leave. Were both
	// ends of an edge to move at once, they could swap places for ever.
	for _, moveEntries := range []bool{true, true, false, true, false, true} {
		l.vertices, l.crossings = 0, 0
		if err := l.arrange(l.boxes[c.root]); err != nil {
			return nil, err
		}
		if l.crossings < fewest {
			best, fewest = l.picture(), l.crossings
		}
		if spent += l.vertices; fewest == 0 || spent+l.vertices > maxVertices || !l.pullPorts(moveEntries) {
			break
		}
	}
	return best, nil
}

// newLayout makes a box for each node, and cuts each edge into a piece for every subgraph that it
// passes through.
func newLayout(c *chart) *layout {
	l := &layout{chart: c, boxes: map[*node]*box{}}
	root := l.addBox(c.root, c.root.direction)
	for _, e := range c.edges {
		from, to := e.from, e.to
		if from == to {
			l.boxes[from].loops = append(l.boxes[from].loops, e)
			continue
		}
		for !to.within(from.parent) {
			from = from.parent
		}
		for to.parent != from.parent {
			to = to.parent
		}
		p := &piece{edge: e, in: l.boxes[from.parent], upper: l.boxes[from], lower: l.boxes[to], text: wrap(e.label, edgeText)}
		p.in.pieces, l.spans = append(p.in.pieces, p), append(l.spans, p)
	}
	root.breakCycles()
	for _, span := range l.spans {
		upper, lower := span.ends()
		for p := span; p.upper.node != upper; p = p.above {
			p.above = &piece{edge: p.edge, reversed: p.reversed, in: p.upper, upper: l.towards(p.upper, upper)}
			p.upper.pieces = append(p.upper.pieces, p.above)
		}
		for p := span; p.lower.node != lower; p = p.below {
			p.below = &piece{edge: p.edge, reversed: p.reversed, in: p.lower, lower: l.towards(p.lower, lower)}
			p.lower.pieces = append(p.lower.pieces, p.below)
		}
	}
	return l
}

// addBox makes the boxes of a node and all in it. As in Mermaid, a subgraph has a
// direction of its own only if no edge crosses its border.
func (l *layout) addBox(n *node, flow direction) *box {
	limit := float64(nodeText)
	if n.shape.pointed() {
		limit = pointedText
	} else if n.shape == subgraph {
		limit = titleText
	}
	if !slices.ContainsFunc(l.edges, func(e *edge) bool { return e.from.within(n) != e.to.within(n) }) {
		flow = cmp.Or(n.direction, flow)
	}
	b := &box{node: n, text: wrap(n.label, limit), flow: flow}
	l.boxes[n] = b
	for _, child := range n.children {
		b.inner = append(b.inner, l.addBox(child, flow))
	}
	return b
}

// towards returns the box directly in a subgraph that is, or holds, a node.
func (l *layout) towards(group *box, n *node) *box {
	for n.parent != group.node {
		n = n.parent
	}
	return l.boxes[n]
}

// ends returns the nodes of the whole edge, in the order of the flow.
func (p *piece) ends() (upper, lower *node) {
	if p.reversed {
		return p.to, p.from
	}
	return p.from, p.to
}

// pullPorts draws the ports by which edges enter subgraphs, or else those by which they
// leave, towards the other ends of their edges. It reports whether the chart has any ports.
func (l *layout) pullPorts(entries bool) (hasPorts bool) {
	for _, span := range l.spans {
		upper, lower := span.ends()
		across := func(n *node) float64 { return span.in.flow.turn(l.centreOf(n)).x }
		for p := span.below; p != nil && entries; p = p.below {
			p.pull = across(upper)
		}
		for p := span.above; p != nil && !entries; p = p.above {
			p.pull = across(lower)
		}
		hasPorts = hasPorts || span.above != nil || span.below != nil
	}
	return hasPorts
}

// cornerOf and centreOf return places in the whole picture.
func (l *layout) cornerOf(n *node) point { return l.centreOf(n).minus(l.boxes[n].size.times(0.5)) }

func (l *layout) centreOf(n *node) point {
	if n.parent == nil {
		return l.boxes[n].size.times(0.5)
	}
	return l.cornerOf(n.parent).plus(l.boxes[n].centre)
}

// arrange sizes a subgraph, and places all that is in it.
func (l *layout) arrange(group *box) error {
	for _, b := range group.inner {
		if b.shape != subgraph {
			b.size = b.shape.around(b.text.size)
		} else if err := l.arrange(b); err != nil {
			return err
		}
		group.makeRoomForEdges(b)
	}
	g := newGraph(group)
	if l.vertices += g.count; l.vertices > maxVertices {
		return errTooLarge
	}
	l.crossings += g.order()
	g.position()
	group.frame(g.route())
	return nil
}

// makeRoomForEdges widens a box until the edges on each side of it can be told apart.
func (b *box) makeRoomForEdges(inner *box) {
	var leaving, entering float64
	for _, p := range b.pieces {
		if p.upper == inner {
			leaving++
		} else if p.lower == inner {
			entering++
		}
	}
	size, needed := b.flow.turn(inner.size), (max(leaving, entering)+1)*edgeSpacing
	if needed <= size.x {
		return
	}
	if inner.shape == circle || inner.shape == doubleCircle {
		size.y = needed
	}
	grown := b.flow.turn(point{needed, size.y})
	inner.shift(grown.minus(inner.size).times(0.5))
	inner.size = grown
}

// frame puts a subgraph's border and title around content of a size.
func (b *box) frame(content point) {
	if b.parent == nil {
		b.shift(point{margin, margin})
		b.size = content.plus(point{2 * margin, 2 * margin})
		return
	}
	// Edges come through the top at the ports, and the title must stand clear of them.
	room := b.text.size.x + padding
	width := max(content.x+padding, room)
	left := (width - content.x + padding) / 2
	var crossed []float64
	for _, p := range b.pieces {
		if b.flow == "TB" && p.upper == nil || b.flow == "BT" && p.lower == nil {
			crossed = append(crossed, left+p.port)
		}
	}
	slices.Sort(crossed)
	start := padding / 2.0
	for _, x := range crossed {
		if x-start < room {
			start = x
		}
	}
	if len(crossed) > 0 && width+padding/2-start < room {
		extra := room + padding/2 - crossed[0]
		start, left, width = padding/2, left+extra, width+extra
	}
	top := padding + b.text.size.y
	b.shift(point{left, top})
	b.title = point{start + room/2, top / 2}
	b.size = point{width + padding, top + content.y + padding}
	for _, p := range b.pieces {
		p.port += b.flow.turn(point{left, top}.minus(b.size.times(0.5))).x
	}
}

// shift moves all that is in a subgraph.
func (b *box) shift(by point) {
	b.title = b.title.plus(by)
	for _, inner := range b.inner {
		inner.centre = inner.centre.plus(by)
	}
	for _, p := range b.pieces {
		p.tag = p.tag.plus(by)
		for i := range p.points {
			p.points[i] = p.points[i].plus(by)
		}
	}
}
