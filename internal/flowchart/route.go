package flowchart

import (
	"cmp"
	"math"
	"slices"
)

// tipLength is that of an arrow's head, and of the straight end that an edge needs for it.
const tipLength = 8

// band is the stretch along the flow that a layer takes up. Edges go straight through it.
type band struct {
	start, depth float64
	// lead and trail are kept straight before and after it, if a tip needs that. Every
	// edge keeps them, since two that curved at different places could cross.
	lead, trail float64
	// used is false for a layer that edges only pass, and may curve through.
	used bool
}

func (b band) middle() float64 { return b.start + b.depth/2 }
func (b band) entry() float64  { return b.start - b.lead }
func (b band) exit() float64   { return b.start + b.depth + b.trail }

// route turns the layers into coordinates. It gives each box its centre and each piece its points,
// in the picture's x and y, measured from the corner of the subgraph's content. It returns that
// content's size.
func (g *graph) route() point {
	left, right := math.Inf(1), math.Inf(-1)
	for _, layer := range g.layers {
		for _, v := range layer {
			left, right = min(left, v.x-v.left), max(right, v.x+v.right)
			if v.box != nil {
				g.spread(v, true)
				g.spread(v, false)
			}
		}
	}
	if g.count == 0 {
		return point{}
	}
	bands, length := g.bands()
	flow := g.group.flow
	place := func(x, y float64) point {
		if flow.backwards() {
			y = length - y
		}
		return flow.turn(point{x - left, y})
	}
	for i, layer := range g.layers {
		for _, v := range layer {
			if v.box != nil {
				v.box.centre = place(v.x, bands[i].middle())
			}
		}
	}
	// outline returns where an edge meets a box, coming from a y outside it.
	outline := func(e end, y float64) point {
		b := e.box
		return b.centre.plus(b.shape.meet(b.size, place(e.at(), y).minus(b.centre), place(e.at(), bands[e.layer].middle()).minus(b.centre)))
	}
	for i, p := range g.group.pieces {
		chain := g.chains[i]
		first, last := chain[0].upper, chain[len(chain)-1].lower
		y := bands[first.layer].exit()
		p.points = nil
		if first.box == nil {
			p.port = first.x - left
		} else if !first.fixed {
			p.points = append(p.points, outline(first, y))
		}
		p.points = append(p.points, place(first.at(), y))
		for _, s := range chain[1:] {
			if v, b := s.upper, bands[s.upper.layer]; b.used {
				p.points = append(p.points, place(v.x, b.entry()), place(v.x, b.exit()))
				if v.labelled {
					p.tag = place(v.x, b.middle())
				}
			}
		}
		y = bands[last.layer].entry()
		p.points = append(p.points, place(last.at(), y))
		if last.box == nil {
			p.port = last.x - left
		} else if !last.fixed {
			p.points = append(p.points, outline(last, y))
		}
	}
	return flow.turn(point{right - left, length})
}

// tips returns the marks at the ends of the whole edge, in the order of the flow.
func (p *piece) tips() (upper, lower tip) {
	if p.reversed {
		return p.head, p.tail
	}
	return p.tail, p.head
}

// spread gives each edge on one side of a box its own place there, on the way to where it leads.
func (g *graph) spread(v *vertex, above bool) {
	type slot struct {
		*end
		wanted float64
	}
	var free []slot
	var ports []float64
	for _, s := range v.side(above) {
		if far, near := s.ends(above); near.fixed {
			ports = append(ports, near.offset)
		} else {
			free = append(free, slot{near, far.at() - v.x})
		}
	}
	slices.SortStableFunc(free, func(a, b slot) int { return cmp.Compare(a.wanted, b.wanted) })
	reach := float64(len(free)-1) * edgeSpacing / 2
	half := g.group.flow.turn(v.box.size).x / 2
	if !v.box.shape.pointed() || len(free) > 1 {
		reach = max(reach, half/3)
	}
	// Each is pushed aside by its neighbours, from the left and then from the right.
	fromLeft, fromRight := make([]float64, len(free)), make([]float64, len(free))
	for i, limit := 0, -reach; i < len(free); i++ {
		fromLeft[i] = max(limit, min(free[i].wanted, reach-float64(len(free)-1-i)*edgeSpacing))
		limit = fromLeft[i] + edgeSpacing
	}
	for i, limit := len(free)-1, reach; i >= 0; i-- {
		fromRight[i] = min(limit, max(free[i].wanted, float64(i)*edgeSpacing-reach))
		limit = fromRight[i] - edgeSpacing
	}
	for i, s := range free {
		s.offset = (fromLeft[i] + fromRight[i]) / 2
	}
	// An edge that could go straight does, if the others have room to make way.
	shift := 0.0
	onBox := func(x float64) bool { return v.box.shape.contains(v.box.size, g.group.flow.turn(point{x, 0})) }
	if i := slices.IndexFunc(free, func(s slot) bool { return math.Abs(s.wanted) < 1 }); i >= 0 {
		if by := free[i].wanted - free[i].offset; onBox(free[0].offset+by-tipLength/2) && onBox(free[len(free)-1].offset+by+tipLength/2) {
			shift = by
		}
	}
	for _, s := range free {
		if s.offset += shift; len(ports) > 0 {
			s.offset = clearOf(ports, s.offset, half)
			ports = append(ports, s.offset)
		}
	}
}

// clearOf returns the offset nearest to wanted, and less than limit either way, at which an
// edge that ends at a subgraph's border is not taken for one that goes through it.
func clearOf(taken []float64, wanted, limit float64) float64 {
	for step := 0.0; step < 2*limit; step++ {
		for _, x := range []float64{wanted + step, wanted - step} {
			if math.Abs(x) < limit-rim && !slices.ContainsFunc(taken, func(t float64) bool { return math.Abs(t-x) < edgeSpacing/2.0 }) {
				return x
			}
		}
	}
	return wanted
}

// bands spaces the layers, further apart where edges have far to go sideways, and returns their whole length.
func (g *graph) bands() (bands []band, length float64) {
	const betweenBoxes, besideLabels, besidePorts, mostExtra = 26, 16, 8, 60
	bands = make([]band, len(g.layers))
	for i, chain := range g.chains {
		upperTip, lowerTip := g.group.pieces[i].tips()
		if e := chain[0].upper; e.box != nil && !e.fixed && upperTip != noTip {
			bands[e.layer].trail = tipLength
		}
		if e := chain[len(chain)-1].lower; e.box != nil && !e.fixed && lowerTip != noTip {
			bands[e.layer].lead = tipLength
		}
	}
	previous := -1
	for i, layer := range g.layers {
		b, isPorts := &bands[i], i == 0 || i == len(g.layers)-1
		for _, v := range layer {
			b.depth, b.used = max(b.depth, v.depth), b.used || isPorts || i%2 == 1 || v.labelled
		}
		if !b.used {
			continue
		}
		if previous >= 0 {
			gap := float64(betweenBoxes)
			if isPorts || previous == 0 {
				gap = besidePorts
			} else if i%2 != previous%2 {
				gap = besideLabels
			}
			length += bands[previous].trail + gap + min(g.widestStep(previous, i)/4, mostExtra) + b.lead
		}
		b.start, previous = length, i
		length += b.depth
	}
	return bands, length
}

// widestStep returns the furthest that an edge moves across the flow between two layers.
func (g *graph) widestStep(from, to int) (widest float64) {
	for _, v := range g.layers[from] {
		for _, s := range v.down {
			start := s.upper.at()
			for s.lower.layer < to {
				s = s.lower.down[0]
			}
			widest = max(widest, math.Abs(s.lower.at()-start))
		}
	}
	return widest
}
