package flowchart

import "slices"

// breakCycles reverses, in a subgraph and all within it, each piece that leads back to
// where it came from. The walk follows the source's order, which is how its author thinks of the flow.
func (b *box) breakCycles() {
	seen, onPath := map[*box]bool{}, map[*box]bool{}
	var walk func(*box)
	walk = func(from *box) {
		if seen[from] {
			return
		}
		seen[from], onPath[from] = true, true
		for _, p := range b.pieces {
			if p.upper == from {
				p.reversed = onPath[p.lower]
				walk(p.lower)
			}
		}
		onPath[from] = false
	}
	for _, inner := range b.inner {
		if !slices.ContainsFunc(b.pieces, func(p *piece) bool { return p.lower == inner }) {
			walk(inner)
		}
	}
	for _, inner := range b.inner {
		walk(inner)
		inner.breakCycles()
	}
	for _, p := range b.pieces {
		if p.reversed {
			p.upper, p.lower = p.lower, p.upper
		}
	}
}

// ranks numbers the boxes of a subgraph from 0, so that every piece leads to a higher rank.
func (b *box) ranks() map[*box]int {
	ranks := map[*box]int{}
	var sorted []*box
	var rankOf func(*box) int
	rankOf = func(inner *box) int {
		rank, known := ranks[inner]
		if known {
			return rank
		}
		for _, p := range b.pieces {
			if p.lower == inner && p.upper != nil {
				rank = max(rank, rankOf(p.upper)+p.length)
			}
		}
		ranks[inner], sorted = rank, append(sorted, inner)
		return rank
	}
	for _, inner := range b.inner {
		rankOf(inner)
	}
	// A box that more edges leave than enter shortens them by moving as late as it can.
	for _, inner := range slices.Backward(sorted) {
		surplus, latest := 0, []int{}
		for _, p := range b.pieces {
			if p.lower == inner {
				surplus--
			} else if p.upper == inner && p.lower != nil {
				surplus, latest = surplus+1, append(latest, ranks[p.lower]-p.length)
			}
		}
		if surplus > 0 {
			ranks[inner] = slices.Min(latest)
		}
	}
	return ranks
}
