package flowchart

import "math"

type shape int

const (
	rectangle shape = iota
	rounded
	stadium
	subroutine
	cylinder
	circle
	doubleCircle
	diamond
	hexagon
	flag
	leanRight
	leanLeft
	trapezoid
	funnel
	subgraph
)

const (
	// slant is how far a sloping side leans, and rim the width of a second outline or half a cylinder's lid.
	slant = 12
	rim   = 6
)

// pointed reports whether a shape grows much faster than its text, and has one best place for an edge on each side.
func (s shape) pointed() bool { return s == diamond || s == circle || s == doubleCircle }

// around returns the size of a shape that holds text of a size.
func (s shape) around(text point) point {
	size := point{max(text.x, lineHeight) + 24, max(text.y, lineHeight) + 18}
	switch s {
	case circle, doubleCircle:
		diameter := math.Hypot(text.x, text.y) + 3*rim
		return point{diameter, diameter}
	case diamond:
		// The text's corners are inside if its shares of the width and the height add up to less than one.
		height := 2*max(text.y, lineHeight) + 22
		return point{max(height, (text.x+10)/(1-text.y/height)), height}
	case cylinder:
		size.y += 2 * rim
	case stadium:
		size.x += size.y / 3
	case subroutine, hexagon, flag, leanRight, leanLeft, trapezoid, funnel:
		size.x += 1.5 * slant
	}
	return size
}

// corners returns the outline of a shape with straight sides, around its centre, or nil.
func (s shape) corners(size point) []point {
	x, y := size.x/2, size.y/2
	switch s {
	case diamond:
		return []point{{0, -y}, {x, 0}, {0, y}, {-x, 0}}
	case hexagon:
		return []point{{slant - x, -y}, {x - slant, -y}, {x, 0}, {x - slant, y}, {slant - x, y}, {-x, 0}}
	case flag:
		return []point{{-x, -y}, {x, -y}, {x, y}, {-x, y}, {slant - x, 0}}
	case leanRight:
		return []point{{slant - x, -y}, {x, -y}, {x - slant, y}, {-x, y}}
	case leanLeft:
		return []point{{-x, -y}, {x - slant, -y}, {x, y}, {slant - x, y}}
	case trapezoid:
		return []point{{slant - x, -y}, {x - slant, -y}, {x, y}, {-x, y}}
	case funnel:
		return []point{{-x, -y}, {x, -y}, {x - slant, y}, {slant - x, y}}
	}
	return nil
}

// radii returns how the corners are rounded, for a shape that [shape.corners] has no outline for.
func (s shape) radii(size point) point {
	switch s {
	case circle, doubleCircle:
		return size.times(0.5)
	case stadium:
		r := min(size.x, size.y) / 2
		return point{r, r}
	case cylinder:
		return point{size.x / 2, rim}
	case rounded, subgraph:
		return point{10, 10}
	}
	return point{3, 3}
}

// contains reports whether a point, taken from the centre, is in a shape.
func (s shape) contains(size, p point) (inside bool) {
	corners := s.corners(size)
	if corners == nil {
		r := s.radii(size)
		return math.Hypot(max(0, math.Abs(p.x)-size.x/2+r.x)/r.x, max(0, math.Abs(p.y)-size.y/2+r.y)/r.y) <= 1
	}
	for i, a := range corners {
		if b := corners[(i+1)%len(corners)]; (a.y > p.y) != (b.y > p.y) && p.x < a.x+(b.x-a.x)*(p.y-a.y)/(b.y-a.y) {
			inside = !inside
		}
	}
	return inside
}

// meet returns where the line from an outer point to an inner one enters a shape. It bisects the
// line, which works for every shape alike.
func (s shape) meet(size, outer, inner point) point {
	for range 12 {
		if middle := outer.plus(inner).times(0.5); s.contains(size, middle) {
			inner = middle
		} else {
			outer = middle
		}
	}
	return outer
}
