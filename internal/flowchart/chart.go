package flowchart

import "errors"

// These bound the time that a chart takes, and the size of its picture.
const (
	maxSource = 16 << 10 // in bytes
	maxLabel  = 400      // in characters
	maxNodes  = 100      // with subgraphs
	maxEdges  = 200
	// maxVertices bounds the nodes, plus each place where an edge passes a layer, over all passes of the layout.
	maxVertices = 2500
)

var errTooLarge = errors.New("it is too large")

// Drawing is a chart, ready for a page.
type Drawing struct {
	// SVG is one element, in which all text is escaped.
	SVG string
	// Width is in pixels, at which the text is of size 14.
	Width int
	// Notes are what the source says that has no place in a picture: comments,
	// front matter, click statements, and labels that a later one replaced.
	Notes []string
}

// Draw draws the source of a flowchart. If any of it cannot be drawn, the error
// says why, in words for the reader and without quoting the source.
func Draw(source string) (Drawing, error) {
	c, err := parse(source)
	if err != nil {
		return Drawing{}, err
	}
	p, err := c.layOut()
	if err != nil {
		return Drawing{}, err
	}
	return Drawing{SVG: p.svg(c.name()), Width: int(p.size.x), Notes: c.notes}, nil
}

// chart is what a source says.
type chart struct {
	// root is the subgraph that holds everything, and is not drawn.
	root *node
	// nodes and edges are in the order of their first mention.
	nodes []*node
	edges []*edge
	notes []string
}

// node is a box of the chart. One whose shape is subgraph holds others.
type node struct {
	label    string
	shape    shape
	parent   *node
	children []*node
	// direction is empty unless a subgraph states one.
	direction direction
}

// within reports whether n is inside a subgraph, at any depth.
func (n *node) within(group *node) bool {
	return n.parent != nil && (n.parent == group || n.parent.within(group))
}

type edge struct {
	from, to *node
	link
}

// link is what stands between two nodes in the source.
type link struct {
	label      string
	stroke     stroke
	tail, head tip
	// length is the least number of ranks that the edge spans.
	length int
}

type stroke int

const (
	solid stroke = iota
	dotted
	thick
	invisible // only holds nodes in place
)

// tip is the mark at an end of an edge, as it is written at the head.
type tip string

const (
	noTip    tip = ""
	arrowTip tip = ">"
	roundTip tip = "o"
	crossTip tip = "x"
)

// direction is the way that edges flow: "TB", "BT", "LR" or "RL".
type direction string

func (d direction) sideways() bool  { return d == "LR" || d == "RL" }
func (d direction) backwards() bool { return d == "BT" || d == "RL" }

// turn exchanges a point of the picture for one whose x is across the flow and
// whose y is along it, or back again.
func (d direction) turn(p point) point {
	if d.sideways() {
		return point{p.y, p.x}
	}
	return p
}

// point is a place or a size, in pixels.
type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
