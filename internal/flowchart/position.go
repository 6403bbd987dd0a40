package flowchart

import (
	"cmp"
	"math"
	"slices"
)

const (
	// boxSpacing is the least gap between two boxes, and edgeSpacing that between an edge and anything else.
	boxSpacing  = 22
	edgeSpacing = 13
)

// distance returns the least difference between the x of two neighbours in a layer.
func distance(left, right *vertex) float64 {
	if left.box != nil && right.box != nil {
		return left.right + boxSpacing + right.left
	}
	return left.right + edgeSpacing + right.left
}

// position gives each vertex its x, by the method of Brandes and Köpf: vertices
// are stacked into straight columns from each of the four corners, and the results balanced.
func (g *graph) position() {
	g.markYielding()
	type attempt struct {
		xs        []float64
		mirrored  bool
		low, high float64
	}
	var attempts []attempt
	for _, downwards := range []bool{true, false} {
		for _, mirrored := range []bool{false, true} {
			xs := g.pack(g.columns(downwards, mirrored), mirrored)
			attempts = append(attempts, attempt{xs, mirrored, slices.Min(append(xs, math.Inf(1))), slices.Max(append(xs, math.Inf(-1)))})
		}
	}
	narrowest := slices.MinFunc(attempts, func(a, b attempt) int { return cmp.Compare(a.high-a.low, b.high-b.low) })
	for _, layer := range g.layers {
		for _, v := range layer {
			var xs [4]float64
			for i, a := range attempts {
				if xs[i] = a.xs[v.id] + narrowest.low - a.low; a.mirrored {
					xs[i] = a.xs[v.id] + narrowest.high - a.high
				}
			}
			slices.Sort(xs[:])
			v.x = (xs[1] + xs[2]) / 2
		}
	}
	g.straighten()
}

// markYielding sets [segment.yields] on each segment at a box that crosses a segment between two
// places where an edge only passes.
func (g *graph) markYielding() {
	for _, layer := range g.layers {
		var segments []*segment
		for _, v := range layer {
			segments = append(segments, v.down...)
		}
		for _, long := range segments {
			if long.upper.box != nil || long.lower.box != nil {
				continue
			}
			for _, s := range segments {
				if (s.upper.box != nil || s.lower.box != nil) && (s.upper.place-long.upper.place)*(s.lower.place-long.lower.place) < 0 {
					s.yields = true
				}
			}
		}
	}
}

// stacked says which column a vertex is in, by the id of its first vertex, and how far from that one's x.
type stacked struct {
	column int
	offset float64
}

// columns puts each vertex under, or over, the middle one of its neighbours, unless that would cross another column.
func (g *graph) columns(downwards, mirrored bool) []stacked {
	stacks := make([]stacked, g.count)
	sign := 1.0
	if mirrored {
		sign = -1
	}
	for _, layer := range inOrder(g.layers, !downwards) {
		taken := math.Inf(-1)
		for _, v := range inOrder(layer, mirrored) {
			stacks[v.id] = stacked{column: v.id}
			// An edge that leads back gives way, so that the main flow is the straight one.
			segments := slices.DeleteFunc(slices.Clone(v.side(downwards)), func(s *segment) bool { return s.reversed })
			if len(segments) == 0 {
				segments = slices.Clone(v.side(downwards))
			}
			slices.SortStableFunc(segments, func(s, t *segment) int {
				a, _ := s.ends(downwards)
				b, _ := t.ends(downwards)
				return cmp.Compare(sign*a.order(), sign*b.order())
			})
			for _, s := range segments[max(len(segments)-1, 0)/2 : min(len(segments)/2+1, len(segments))] {
				far, near := s.ends(downwards)
				givesWay := s.reversed && slices.ContainsFunc(far.side(!downwards), func(t *segment) bool { return !t.reversed })
				if place := sign * float64(far.place); !s.yields && !givesWay && place > taken {
					stacks[v.id], taken = stacked{stacks[far.id].column, stacks[far.id].offset + far.offset - near.offset}, place
					break
				}
			}
		}
	}
	return stacks
}

// inOrder returns list, or a reversed copy of it.
func inOrder[T any](list []T, reversed bool) []T {
	if reversed {
		list = slices.Clone(list)
		slices.Reverse(list)
	}
	return list
}

// pack pushes columns together towards the left, or the right if mirrored, and returns each vertex's x.
func (g *graph) pack(stacks []stacked, mirrored bool) []float64 {
	type neighbour struct {
		column   int
		distance float64
	}
	before, after := make([][]neighbour, g.count), make([][]neighbour, g.count)
	for _, layer := range g.layers {
		for i := 1; i < len(layer); i++ {
			a, b := stacks[layer[i-1].id], stacks[layer[i].id]
			d := distance(layer[i-1], layer[i]) + a.offset - b.offset
			if mirrored {
				a, b = b, a
			}
			before[b.column], after[a.column] = append(before[b.column], neighbour{a.column, d}), append(after[a.column], neighbour{b.column, d})
		}
	}
	places, placed := make([]float64, g.count), make([]bool, g.count)
	var sorted []int
	var place func(int) float64
	place = func(column int) float64 {
		if !placed[column] {
			placed[column] = true
			for _, n := range before[column] {
				places[column] = max(places[column], place(n.column)+n.distance)
			}
			sorted = append(sorted, column)
		}
		return places[column]
	}
	for _, s := range stacks {
		place(s.column)
	}
	// A column that nothing pushed would be left far from its neighbours.
	for _, column := range slices.Backward(sorted) {
		if len(after[column]) > 0 {
			places[column] = math.Inf(1)
			for _, n := range after[column] {
				places[column] = min(places[column], places[n.column]-n.distance)
			}
		}
	}
	xs := make([]float64, g.count)
	for id, s := range stacks {
		if xs[id] = s.offset + places[s.column]; mirrored {
			xs[id] = s.offset - places[s.column]
		}
	}
	return xs
}

// straighten lines up the vertices that an edge passes through, as near to one of its ends as their
// neighbours allow. The columns leave this to do, since each takes in only one of a box's edges.
func (g *graph) straighten() {
	const rounds = 4
	for round := range rounds {
		for _, chain := range inOrder(g.chains, round%2 == 1) {
			first, last := chain[0].upper, chain[len(chain)-1].lower
			var passed []*vertex
			var ends []float64
			if first.box == nil {
				passed = append(passed, first.vertex)
			} else {
				ends = append(ends, first.at())
			}
			for _, s := range chain {
				if s.lower.box == nil {
					passed = append(passed, s.lower.vertex)
				}
			}
			if last.box != nil {
				ends = append(ends, last.at())
			}
			low, high := g.freedom(passed)
			if low > high {
				continue
			}
			x := min(max(passed[0].x, slices.Min(ends)), slices.Max(ends))
			for _, v := range passed {
				v.x = min(max(x, low), high)
			}
		}
	}
}

// freedom returns the range of x in which all of some vertices could stand.
func (g *graph) freedom(vertices []*vertex) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	for _, v := range vertices {
		layer := g.layers[v.layer]
		if v.place > 0 {
			low = max(low, layer[v.place-1].x+distance(layer[v.place-1], v))
		}
		if v.place+1 < len(layer) {
			high = min(high, layer[v.place+1].x-distance(v, layer[v.place+1]))
		}
	}
	return low, high
}
