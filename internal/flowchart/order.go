package flowchart

import (
	"cmp"
	"slices"
)

// order sorts each layer so that few edges cross, and returns how many do.
func (g *graph) order() int {
	const sweeps = 8
	var best [][]*vertex
	fewest := -1
	for sweep := 0; sweep < sweeps && fewest != 0; sweep++ {
		downwards := sweep%2 == 0
		for i := range g.layers {
			if !downwards {
				i = len(g.layers) - 1 - i
			}
			sortLayer(g.layers[i], downwards)
		}
		// Swaps that gain nothing are tried now and then, since they can lead to one that does.
		g.swapNeighbours(sweep%4 >= 2)
		if n := g.crossings(); fewest < 0 || n < fewest {
			best, fewest = nil, n
			for _, layer := range g.layers {
				best = append(best, slices.Clone(layer))
			}
		}
	}
	g.layers = best
	for _, layer := range g.layers {
		number(layer)
	}
	return fewest
}

// number sets the place of each vertex to its index in the layer.
func number(layer []*vertex) {
	for i, v := range layer {
		v.place = i
	}
}

// order returns a key that sorts ends across a layer: the vertex's place, plus a fraction that
// tells apart the ends on one vertex.
func (e end) order() float64 { return float64(e.place) + e.offset/(e.left+e.right+1)/2 }

// sortLayer orders vertices by the mean place of their neighbours on one side. Those with no such
// neighbour stay where they are. Ports are ordered by their pull first.
func sortLayer(layer []*vertex, above bool) {
	type entry struct {
		*vertex
		mean float64
	}
	var moving []entry
	var places []int
	for i, v := range layer {
		if segments := v.side(above); len(segments) > 0 {
			sum := 0.0
			for _, s := range segments {
				far, _ := s.ends(above)
				sum += far.order()
			}
			moving, places = append(moving, entry{v, sum / float64(len(segments))}), append(places, i)
		}
	}
	slices.SortStableFunc(moving, func(a, b entry) int { return cmp.Compare(a.mean, b.mean) })
	for i, e := range moving {
		layer[places[i]] = e.vertex
	}
	slices.SortStableFunc(layer, func(a, b *vertex) int { return cmp.Compare(a.pull, b.pull) })
	number(layer)
}

// swapNeighbours exchanges vertices that stand side by side, where fewer edges then cross.
func (g *graph) swapNeighbours(evenIfEqual bool) {
	const rounds = 3
	for range rounds {
		for _, layer := range g.layers {
			for i := 1; i < len(layer); i++ {
				a, b := layer[i-1], layer[i]
				now, swapped := crossingsOf(a, b), crossingsOf(b, a)
				if a.pull == b.pull && (swapped < now || evenIfEqual && now > 0 && swapped == now) {
					layer[i-1], layer[i], a.place, b.place = b, a, i, i-1
				}
			}
		}
	}
}

// crossingsOf counts the crossings among the segments of two vertices, were they in this order.
func crossingsOf(first, second *vertex) (n int) {
	for _, above := range []bool{true, false} {
		for _, s := range first.side(above) {
			for _, t := range second.side(above) {
				a, _ := s.ends(above)
				if b, _ := t.ends(above); a.order() > b.order() {
					n++
				}
			}
		}
	}
	return n
}

func (g *graph) crossings() (n int) {
	var seen []point // the order of each segment's upper and lower end
	for _, layer := range g.layers {
		seen = seen[:0]
		for _, v := range layer {
			for _, s := range v.down {
				this := point{s.upper.order(), s.lower.order()}
				for _, other := range seen {
					if (this.x-other.x)*(this.y-other.y) < 0 {
						n++
					}
				}
				seen = append(seen, this)
			}
		}
	}
	return n
}
