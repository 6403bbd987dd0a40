package flowchart

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// describe lists a chart's edges, as "from tail-stroke-head|label to".
func describe(c *chart) string {
	var edges []string
	for _, e := range c.edges {
		line := strings.Repeat([]string{solid: "-", dotted: ".", thick: "=", invisible: "~"}[e.stroke], e.length)
		edges = append(edges, fmt.Sprintf("%s %s%s%s%s %s", e.from.label, e.tail, line, e.head, strings.TrimSuffix("|"+e.label, "|"), e.to.label))
	}
	return strings.Join(edges, ", ")
}

func mustParse(t testing.TB, source string) *chart {
	t.Helper()
	c, err := parse(source)
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return c
}

func TestLinks(t *testing.T) {
	for source, want := range map[string]string{
		"a-->b---c":                        "a -> b, b - c",
		"a-.->b-.-c==>d===e~~~f":           "a .> b, b . c, c => d, d = e, e ~ f",
		"a <--> b <-.-> c <==> d":          "a >-> b, b >.> c, c >=> d",
		"a --o b --x c o--o d x--x e":      "a -o b, b -x c, c o-o d, d x-x e",
		"a---oB; a--- ops":                 "a --o B, a - ops",
		"a ---> b -..-> c ---- d":          "a --> b, b ..> c, c -- d",
		`a -->|yes| b -.-> |"x | y"| c`:    "a ->|yes b, b .>|x | y c",
		"a -- re-try --> b--no---c":        "a ->|re-try b, b -|no c",
		"a -. v1.2 .-> b == go ==> c":      "a .>|v1.2 b, b =>|go c",
		`a -- "b --> c" --> d`:             "a ->|b --> c d",
		"a <-- sync --> b":                 "a >->|sync b",
		"a & b --> c & d":                  "a -> c, a -> d, b -> c, b -> d",
		"web-app.v2-->db_1;開始-->終了":        "web-app.v2 -> db_1, 開始 -> 終了",
		"a -->\n b\n --> c":                "a -> b, b -> c",
		"a:::new-->b[B]:::old %% why":      "a -> B",
		"ending --> classes --> styles":    "ending -> classes, classes -> styles",
		"click --> style\nclass --> graph": "click -> style, class -> graph",
		"a-->b\nstyle a fill:#f9f,stroke:#333;b-->a\nclassDef x color:red\nclass a,b x\nlinkStyle 0 stroke:red": "a -> b, b -> a",
	} {
		if got := describe(mustParse(t, "graph TD;"+source)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestShapes(t *testing.T) {
	for source, want := range map[string]shape{
		"[x]": rectangle, "(x)": rounded, "([x])": stadium, "[[x]]": subroutine, `[("x")]`: cylinder, "((x))": circle, "(((x)))": doubleCircle,
		"{x}": diamond, "{{x}}": hexagon, ">x]": flag, "[/x/]": leanRight, `[\x\]`: leanLeft, `[/x\]`: trapezoid, `[\x/]`: funnel,
		`@{ shape: cyl, label: "x" }`: cylinder,
	} {
		if n := mustParse(t, "flowchart\na"+source+" --> b[/y/]").nodes[0]; n.shape != want || n.label != "x" {
			t.Errorf("a%s has shape %d and label %q", source, n.shape, n.label)
		}
	}
}

func TestLabels(t *testing.T) {
	for source, want := range map[string]string{
		`["a (b); c]"]`: "a (b); c]", "[run(x[0])]": "run(x[0])", "[/api/users]": "/api/users", "{< 300?}": "< 300?",
		`[a<br>b<BR />c\nd]`: "a\nb\nc\nd", "[<b>List</b> of Map<K>]": "List of Map<K>", "[\"`**a**\nb`\"]": "a\nb",
		`["#quot;a#quot; #35;1 &amp; &#65; #59; #nope; #notes;"]`: `"a" #1 & A ; #nope; #notes;`,
	} {
		if got := mustParse(t, "graph LR\na"+source).nodes[0].label; got != want {
			t.Errorf("a%s has the label %q, want %q", source, got, want)
		}
	}
}

func TestANodeBelongsToTheFirstSubgraphThatEndsAfterMentioningIt(t *testing.T) {
	c := mustParse(t, "graph TD\na --> z\nsubgraph o [Outer]\nb --> c\nsubgraph \"In ner\"\nc\nend\na\nend\nsubgraph Last one\nb --> d\nend\nz --> o")
	var got []string
	for _, n := range c.nodes {
		got = append(got, n.parent.label+"/"+n.label)
	}
	if want := []string{"Outer/a", "/z", "/Outer", "Outer/b", "In ner/c", "Outer/In ner", "/Last one", "Last one/d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatAPictureCannotSayIsNoted(t *testing.T) {
	d, err := Draw("---\ntitle: T\n---\n%%{init: {}}%%\n%% first\ngraph TD\na[Old] --> b %% second\na[New]\nb[B]\nclick a \"https://example.com\"\naccTitle: Name")
	if want := []string{"title: T", "%% first", "%% second", "a[Old]", `click a "https://example.com"`, "accTitle: Name"}; err != nil || !slices.Equal(d.Notes, want) {
		t.Errorf("got %q, %v", d.Notes, err)
	}
	if strings.Contains(d.SVG, "example.com") {
		t.Errorf("the link is in the picture: %s", d.SVG)
	}
}

func TestWhatCannotBeDrawnInFullIsRefused(t *testing.T) {
	numbered := func(format string, n int) (s string) {
		for i := range n {
			s += fmt.Sprintf(format, i, i+1)
		}
		return s
	}
	for source, want := range map[string]string{
		"sequenceDiagram\na->>b: hi":               "not a flowchart",
		"graph XY\na":                              "line 1 is not",
		"graph TD":                                 "empty",
		"graph TD\na-->b\nb->c":                    "line 3 is not",
		"graph TD\na -->":                          "not understood",
		"graph TD\na b":                            "not understood",
		"graph TD\na[x --> b[y]":                   "not understood",
		"graph TD\na -- b; c --> d":                "not understood",
		"graph TD\na -- b -- c --> d":              "not understood",
		"graph TD\na <--- b":                       "not understood",
		"graph TD\na x--> b":                       "not understood",
		"graph TD\na ~~~|x| b":                     "not understood",
		"graph TD\na --> end":                      "not understood",
		"graph TD\na@{ shape: bolt }":              "not understood",
		"graph TD\na@{ shape: rect, img: x }":      "not understood",
		"graph TD\na\nstyle a then drop the table": "not understood",
		"graph TD\na\nend":                         "not understood",
		"graph TD\nsubgraph s\ns\nend":             "not understood",
		"graph TD\ns[S]\nsubgraph s\na\nend":       "not understood",
		"graph TD\nsubgraph s\na\nend\ns[S]":       "not understood",
		"graph TD\nsubgraph s\na":                  "no end",
		"graph TD\nsubgraph s\na\nend\na-->s":      "own content",
		"graph TD\na-->a-->a-->a":                  "itself",

		"graph TD\nsubgraph s\nsubgraph t\ns\nend\nend":        "not understood",
		"graph TD\na[" + strings.Repeat("x", maxLabel+1) + "]": "too long",
		"graph TD\na\n" + strings.Repeat("%% c\n", maxSource):  "too large",
		"graph TD\n" + numbered("n%d-->n%d\n", maxNodes):       "too large",
		"graph TD\n" + strings.Repeat("a-->b\n", maxEdges+1):   "too large",
		"graph TD\n" + numbered("n%d-->n%d & z\n", maxNodes-2): "too large",
	} {
		if d, err := Draw(source); err == nil || !strings.Contains(err.Error(), want) || d.SVG != "" {
			t.Errorf("%.60q: got %v, want %q", source, err, want)
		}
	}
}
