package flowchart

// graph is one subgraph in layers. Its x is across the flow and its y along it.
// Boxes are in the odd layers and labels in the even ones, of which the first and the last hold ports.
type graph struct {
	group  *box
	layers [][]*vertex
	// chains has the segments of each piece, in the order of group.pieces.
	chains [][]*segment
	count  int
}

// vertex is a box, or else a place where an edge passes a layer.
type vertex struct {
	box *box
	// id counts the graph's vertices, and place those of the layer.
	id, layer, place int
	// left and right are how far it reaches from x.
	x, left, right, depth float64
	up, down              []*segment
	// pull is where across the flow the edge through a port leads, which orders the ports. It is zero
	// for any other vertex.
	pull float64
	// labelled says that the vertex carries its edge's label.
	labelled bool
}

// segment joins vertices of neighbouring layers.
type segment struct {
	upper, lower end
	reversed     bool
	// yields says that the segment crosses the middle of a long edge. It is then allowed to bend, so
	// that the long one can stay straight.
	yields bool
}

// end is where a segment meets a vertex.
type end struct {
	*vertex
	// offset is from the vertex's x. It is fixed at a subgraph's port, and otherwise chosen last.
	offset float64
	fixed  bool
}

func (e end) at() float64 { return e.x + e.offset }

// side returns the segments above or below a vertex.
func (v *vertex) side(above bool) []*segment {
	if above {
		return v.up
	}
	return v.down
}

// ends returns the far and the near end of a segment that lies above or below a vertex.
func (s *segment) ends(above bool) (far, near *end) {
	if above {
		return &s.upper, &s.lower
	}
	return &s.lower, &s.upper
}

// newGraph puts a subgraph's boxes in layers by their ranks, and joins them with a chain for each
// piece of an edge.
func newGraph(group *box) *graph {
	ranks, last := group.ranks(), 0
	for _, rank := range ranks {
		last = max(last, 2*rank+2)
	}
	g := &graph{group: group, layers: make([][]*vertex, last+1)}
	vertices := map[*box]*vertex{}
	for _, b := range group.inner {
		v, size := g.add(2*ranks[b]+1), group.flow.turn(b.size)
		v.box, v.left, v.right, v.depth = b, size.x/2, size.x/2, size.y
		for i, e := range b.loops {
			tag := group.flow.turn(tagSize(wrap(e.label, edgeText)))
			if v.depth = max(v.depth, tag.y); loopSides()[i] > 0 {
				v.right += loopReach + tag.x
			} else {
				v.left += loopReach + tag.x
			}
		}
		vertices[b] = v
	}
	endAt := func(p *piece, b *box, inside *piece, portLayer int) end {
		switch {
		case b == nil:
			port := g.add(portLayer)
			port.pull = p.pull
			return end{vertex: port}
		case inside != nil:
			return end{vertices[b], inside.port, true}
		}
		return end{vertex: vertices[b]}
	}
	for _, p := range group.pieces {
		g.addChain(p, endAt(p, p.upper, p.above, 0), endAt(p, p.lower, p.below, last))
	}
	return g
}

func (g *graph) add(layer int) *vertex {
	v := &vertex{id: g.count, layer: layer, place: len(g.layers[layer])}
	g.layers[layer], g.count = append(g.layers[layer], v), g.count+1
	return v
}

// addChain joins two ends through a new vertex in each layer between them. One near the middle carries the label.
func (g *graph) addChain(p *piece, from, to end) {
	var chain []*segment
	// Labels are in the even layers, so the middle is rounded down to one.
	middle := (from.layer + to.layer) / 2 &^ 1
	for from.vertex != to.vertex {
		next := to
		if from.layer+1 < to.layer {
			next = end{vertex: g.add(from.layer + 1)}
		}
		if next.layer == middle && len(p.text.lines) > 0 {
			size := g.group.flow.turn(tagSize(p.text))
			next.labelled, next.left, next.right, next.depth = true, size.x/2, size.x/2, size.y
		}
		s := &segment{upper: from, lower: next, reversed: p.reversed}
		from.down, next.up = append(from.down, s), append(next.up, s)
		chain, from = append(chain, s), next
	}
	g.chains = append(g.chains, chain)
}

// tagSize returns the size of the patch behind an edge's label.
func tagSize(text block) point {
	if len(text.lines) == 0 {
		return point{}
	}
	return text.size.plus(point{8, 2})
}
