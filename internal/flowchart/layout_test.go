package flowchart

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// area is a rectangle of a picture.
type area struct{ centre, size point }

// gap returns how far apart two areas are, which is negative if they overlap.
func (a area) gap(b area) float64 {
	d := a.centre.minus(b.centre)
	return max(math.Abs(d.x)-(a.size.x+b.size.x)/2, math.Abs(d.y)-(a.size.y+b.size.y)/2)
}

func (a area) holds(b area) bool {
	d := a.centre.minus(b.centre)
	return math.Abs(d.x) <= (a.size.x-b.size.x)/2+0.01 && math.Abs(d.y) <= (a.size.y-b.size.y)/2+0.01
}

func (f figure) area() area  { return area{f.centre, f.size} }
func (c caption) area() area { return area{c.centre, c.size} }

// samples returns points along a line, as canvas.curve draws it.
func (l line) samples() (points []point) {
	for i := 1; i < len(l.points); i++ {
		from, step := l.flow.turn(l.points[i-1]), l.flow.turn(l.points[i].minus(l.points[i-1]))
		for t := 0.05; t < 1; t += 0.1 {
			points = append(points, l.flow.turn(from.plus(point{step.x * t * t * (3 - 2*t), step.y * (1.5*t*(1-t) + t*t*t)})))
		}
	}
	return points
}

// checkPicture fails if a picture leaves anything out, or could be read as saying what its chart does not.
func checkPicture(t testing.TB, source string, c *chart, p *picture) {
	t.Helper()
	fail := func(format string, values ...any) {
		t.Helper()
		t.Fatalf("%s, in\n%s", fmt.Sprintf(format, values...), source)
	}
	drawn := slices.DeleteFunc(slices.Clone(c.edges), func(e *edge) bool { return e.stroke == invisible })
	if len(p.figures) != len(c.nodes) || len(p.lines) != len(drawn) {
		fail("%d figures and %d lines", len(p.figures), len(p.lines))
	}
	whole, figures := area{p.size.times(0.5), p.size}, map[*node]figure{}
	var captions []area
	for i, f := range p.figures {
		figures[f.node], captions = f, append(captions, f.caption.area())
		if !whole.holds(f.area()) || !f.area().holds(f.caption.area()) {
			fail("%q sticks out", f.label)
		}
		for _, earlier := range p.figures[:i] {
			if inside := f.within(earlier.node); inside && !earlier.area().holds(f.area()) || !inside && earlier.area().gap(f.area()) < 0 {
				fail("%q is misplaced against %q", f.label, earlier.label)
			}
		}
	}
	for _, l := range p.lines {
		for n, at := range map[*node]point{l.from: l.points[0], l.to: l.points[len(l.points)-1]} {
			f := figures[n]
			from := at.minus(f.centre)
			if !f.shape.contains(f.size, from.times(0.97)) || f.shape.contains(f.size, from.times(1.03)) {
				fail("an edge misses the outline of %q", f.label)
			}
		}
		labelled := len(l.caption.lines) > 0
		if labelled && (!whole.holds(l.caption.area()) || slices.ContainsFunc(captions, func(a area) bool { return a.gap(l.caption.area()) < 0 })) {
			fail("the label %q is cut off or covers another", l.label)
		}
		if labelled {
			captions = append(captions, l.caption.area())
		}
		for _, at := range l.samples() {
			spot := area{centre: at}
			for _, f := range p.figures {
				own := f.node == l.from || f.node == l.to || l.from.within(f.node) || l.to.within(f.node)
				if !own && f.area().gap(spot) < 0 || f.caption.area().gap(spot) < 0 || !whole.holds(spot) {
					fail("the edge from %q to %q runs through %q", l.from.label, l.to.label, f.label)
				}
			}
			if slices.ContainsFunc(p.lines, func(other line) bool { return other.edge != l.edge && other.caption.area().gap(spot) < 0 }) {
				fail("the edge from %q to %q runs through another's label", l.from.label, l.to.label)
			}
		}
	}
}

func mustLayOut(t testing.TB, source string) *picture {
	t.Helper()
	c := mustParse(t, source)
	p, err := c.layOut()
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	checkPicture(t, source, c, p)
	return p
}

func randomChart(r *rand.Rand, nodes, edges int) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	label := func() string {
		return pick("a", "Queue", "設定を読み込んで検証してから保存する", "two<br>lines", "a label that is long enough to be wrapped onto more lines")
	}
	lines := []string{"flowchart " + pick("TB", "BT", "LR", "RL")}
	var names, closed []string
	depth := 0
	for i := range nodes {
		if r.IntN(4) == 0 {
			lines = append(lines, fmt.Sprintf("subgraph g%d [%s]", i, label()), pick("", "direction LR", "direction BT"))
			if depth++; depth == 1 {
				closed = append(closed, fmt.Sprint("g", i))
			}
		}
		n := notations()[r.IntN(len(notations()))]
		names = append(names, fmt.Sprint("n", i))
		lines = append(lines, names[i]+n.open+label()+n.close)
		for ; depth > 0 && (r.IntN(3) == 0 || i == nodes-1); depth-- {
			lines = append(lines, "end")
		}
	}
	for range edges {
		lines = append(lines, pick(names...)+" "+pick("-->", "---", "<-->", "-.->", "===>")+pick("", "", "|"+label()+"|")+" "+pick(append(closed, names...)...))
	}
	return strings.Join(lines, "\n")
}

func TestAnyChartIsDrawnWholeAndUnambiguous(t *testing.T) {
	r, drawn := rand.New(rand.NewPCG(1, 2)), 0
	for i := range 200 {
		source := randomChart(r, 1+r.IntN(12), r.IntN(16))
		if i%25 == 0 {
			source = randomChart(r, 20+r.IntN(10), 20+r.IntN(20))
		}
		if _, err := parse(source); err == nil { // some link a subgraph to its own content
			mustLayOut(t, source)
			drawn++
		}
	}
	if drawn < 100 {
		t.Errorf("only %d charts were drawn", drawn)
	}
}

func TestAChainRunsStraightInItsDirection(t *testing.T) {
	for flow, want := range map[string]point{"TD": {0, 1}, "BT": {0, -1}, "LR": {1, 0}, "RL": {-1, 0}} {
		for _, source := range []string{"graph " + flow + "\na --> b[Wider] --> c", "graph TD\nsubgraph s\ndirection " + flow + "\na --> b --> c\nend"} {
			figures := mustLayOut(t, source).figures
			step := figures[len(figures)-1].centre.minus(figures[len(figures)-3].centre)
			if got := step.times(1 / math.Hypot(step.x, step.y)); got != want {
				t.Errorf("%q runs towards %v", source, got)
			}
		}
	}
}

func TestEdgesDoNotCrossNeedlessly(t *testing.T) {
	for _, source := range []string{
		"graph TD\na;b;c;x;y;z\na-->z\nb-->y\nc-->x",
		"graph TD\nsubgraph s\na;b;c\nend\nsubgraph t\nx;y;z\nend\nb-->y\na-->z\nc-->x\na-->y\nb-->x",
		"graph TD\nr-->a & b\nsubgraph t\nx;y\nend\nb-->x\na-->y\na-->z\nb-->w",
	} {
		lines := mustLayOut(t, source).lines
		for i, a := range lines {
			for _, b := range lines[:i] {
				starts, ends := a.points[0].minus(b.points[0]), a.points[len(a.points)-1].minus(b.points[len(b.points)-1])
				if starts.y == 0 && ends.y == 0 && starts.x*ends.x < 0 {
					t.Errorf("%s → %s crosses %s → %s in %q", a.from.label, a.to.label, b.from.label, b.to.label, source)
				}
			}
		}
	}
}

func TestLabelsWrapBetweenWordsAndWideLetters(t *testing.T) {
	for label, want := range map[string]string{
		"one two three four five six":              "one two three|four five six",
		"設定を読み込む、「検証」する":                           "設定を読み込|む、「検証」する",
		"a\n\nunbroken_name_of_a_function_or_file": "a||unbroken_name_of_a_function_or_file",
	} {
		if got := strings.Join(wrap(label, 150).lines, "|"); got != want {
			t.Errorf("%q is wrapped as %q", label, got)
		}
	}
}

func FuzzDraw(f *testing.F) {
	f.Add("graph LR\na[\"</text><script>#quot; onload=#quot;\"] -->|<a href=x>| b --x b")
	f.Add("graph TD\nsubgraph s\nend\ns --> s --> a")
	f.Add(randomChart(rand.New(rand.NewPCG(3, 4)), 8, 6))
	f.Fuzz(func(t *testing.T, source string) {
		d, err := Draw(source)
		if err != nil {
			return
		}
		mustLayOut(t, source)
		for tokens := xml.NewDecoder(strings.NewReader(d.SVG)); ; {
			token, err := tokens.Token()
			if errors.Is(err, io.EOF) || err != nil && (strings.Contains(err.Error(), "illegal character") || strings.Contains(err.Error(), "UTF-8")) {
				return // the caller keeps such characters from a page
			} else if err != nil {
				t.Fatalf("%v in %s", err, d.SVG)
			}
			element, ok := token.(xml.StartElement)
			if ok && (!slices.Contains([]string{"svg", "g", "rect", "path", "text"}, element.Name.Local) || slices.ContainsFunc(element.Attr, func(a xml.Attr) bool {
				return a.Name.Local == "onload" || a.Name.Local != "aria-label" && strings.Contains(a.Value, "NaN")
			})) {
				t.Fatalf("%v in %s", element, d.SVG)
			}
		}
	})
}

// BenchmarkLargest draws a chart near the bounds, whose crossings no pass can remove.
func BenchmarkLargest(b *testing.B) {
	source := "graph TD\nsubgraph s\na0 & a1 & a2 & a3 & a4 & a5 & a6 & a7 & a8 & a9 & aa & ab & ac & ad\nend\n" +
		"a0 & a1 & a2 & a3 & a4 & a5 & a6 & a7 & a8 & a9 & aa & ab & ac & ad -----> b0 & b1 & b2 & b3 & b4 & b5 & b6 & b7 & b8 & b9 & ba & bb & bc & bd"
	for b.Loop() {
		if _, err := Draw(source); err != nil {
			b.Fatal(err)
		}
	}
}
