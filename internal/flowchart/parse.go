package flowchart

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	directions = `(TB|TD|BT|LR|RL)\b`
	// A hyphen or a full stop is part of a name unless it starts a link.
	namePattern = `[\pL\pN_/](?:[\pL\pN\pM_/]|[-.:][\pL\pN_/])*`
	nameList    = namePattern + `(?:, ?` + namePattern + `)*`
)

var (
	frontMatter  = regexp.MustCompile(`\A\s*---[ \t]*\n((?s:.*?))\n[ \t]*---[ \t]*\n`)
	header       = regexp.MustCompile(`\A(?:flowchart(?:-elk)?|graph)\b(?:[ \t]+` + directions + `)?`)
	theme        = regexp.MustCompile(`\A%%\{\s*init(?:ialize)?\s*:(?s:.*?)\}%%`)
	comment      = regexp.MustCompile(`\A%%.*`)
	statementEnd = regexp.MustCompile(`\A[ \t]*(?:[;\n]|%%|\z)`)
	cosmetic     = regexp.MustCompile(`\A(?:(?:style|classDef|linkStyle)[ \t]+` + nameList + `[ \t]+(?:\w[\w-]*[ \t]*:|interpolate )[^;>\n]*|class[ \t]+` + nameList + `[ \t]+\w[\w-]*)`)
	undrawn      = regexp.MustCompile(`\A(?:click[ \t]+` + namePattern + `[ \t]+(?:"[^"\n]*"|[^";\n])+|accDescr\s*\{[^}]*\}|acc(?:Title|Descr)[ \t]*:.*)`)
	turning      = regexp.MustCompile(`\Adirection[ \t]+` + directions)
	subgraphHead = regexp.MustCompile(`\Asubgraph[ \t]+(?:([^\[\]";\n]+?)[ \t]*\[(?:[ \t]*"([^"]*)"[ \t]*|([^\[\]"\n]*))\]|"([^"]*)"|([^\[\]";\n]+))`)
	subgraphEnd  = regexp.MustCompile(`\Aend\b`)
	nodeName     = regexp.MustCompile(`\A[ \t]*(` + namePattern + `)`)
	nodeClass    = regexp.MustCompile(`\A:::\w+(?:-\w+)*`)
	ampersand    = regexp.MustCompile(`\A[ \t]*&`)
)

// parser reads a chart. It stops at the first thing that it does not know, since
// a picture without that might mislead.
type parser struct {
	chart
	rest  string
	named map[string]*node
	// described holds the nodes that were given a label or a shape.
	described map[*node]bool
	// open holds the subgraphs that have not ended, with the nodes that each has mentioned.
	open []scope
}

type scope struct {
	group     *node
	mentioned []*node
}

func parse(source string) (*chart, error) {
	p := &parser{rest: source, named: map[string]*node{}, described: map[*node]bool{}}
	if len(source) > maxSource {
		return nil, errTooLarge
	}
	if m := p.take(frontMatter); m != nil {
		p.notes = append(p.notes, m[1])
	}
	p.skipBetweenStatements()
	m := p.take(header)
	if m == nil {
		return nil, errors.New("it is not a flowchart")
	}
	p.root = &node{shape: subgraph, direction: directionOf(m[1])}
	p.open = []scope{{group: p.root}}
	for understood := true; ; understood = p.statement() {
		if len(p.nodes) > maxNodes || len(p.edges) > maxEdges {
			return nil, errTooLarge
		}
		if !understood || !statementEnd.MatchString(p.rest) {
			return nil, fmt.Errorf("line %d is not understood", strings.Count(source[:len(source)-len(p.rest)], "\n")+1)
		}
		if p.skipBetweenStatements(); p.rest == "" {
			return &p.chart, p.finish()
		}
	}
}

func directionOf(written string) direction {
	if written == "" || written == "TD" {
		return "TB"
	}
	return direction(written)
}

// take consumes a match of a pattern, and returns it with its groups, or nil.
func (p *parser) take(pattern *regexp.Regexp) []string {
	m := pattern.FindStringSubmatch(p.rest)
	if m != nil {
		p.rest = p.rest[len(m[0]):]
	}
	return m
}

func (p *parser) skipBetweenStatements() {
	for {
		p.rest = strings.TrimLeft(p.rest, " \t\n;")
		if p.take(theme) != nil {
			continue
		}
		m := p.take(comment)
		if m == nil {
			return
		}
		p.notes = append(p.notes, m[0])
	}
}

func (p *parser) statement() (understood bool) {
	if m := p.take(undrawn); m != nil {
		p.notes = append(p.notes, m[0])
		return true
	}
	if m := p.take(turning); m != nil {
		if len(p.open) > 1 {
			p.open[len(p.open)-1].group.direction = directionOf(m[1])
		}
		return true
	}
	if m := p.take(subgraphHead); m != nil {
		bare := strings.TrimSpace(m[4] + m[5])
		return p.beginSubgraph(cmp.Or(m[1], bare), m[2]+m[3]+bare)
	}
	if p.take(subgraphEnd) != nil {
		return len(p.open) > 1 && p.endSubgraph()
	}
	return p.take(cosmetic) != nil || p.chain()
}

// beginSubgraph opens a subgraph. It reports false if the name already belongs to a shape or to
// another subgraph.
func (p *parser) beginSubgraph(name, title string) bool {
	n := p.mention(name)
	if p.described[n] {
		return false
	}
	n.shape, n.label, p.described[n] = subgraph, labelOf(title), true
	p.open = append(p.open, scope{group: n})
	return true
}

// endSubgraph gives a subgraph the nodes that it mentions, unless one that ended earlier has them.
// That is Mermaid's rule. It reports false if the subgraph would then be inside itself.
func (p *parser) endSubgraph() bool {
	s := p.open[len(p.open)-1]
	p.open = p.open[:len(p.open)-1]
	for _, n := range s.mentioned {
		if n.parent != nil {
			continue
		}
		if n == s.group || s.group.within(n) {
			return false
		}
		n.parent = s.group
	}
	return true
}

// mention returns the node of a name, which is new if the name is.
func (p *parser) mention(name string) *node {
	n := p.named[name]
	if n == nil {
		n = &node{label: name}
		p.named[name], p.nodes = n, append(p.nodes, n)
	}
	s := &p.open[len(p.open)-1]
	s.mentioned = append(s.mentioned, n)
	return n
}

// chain reads nodes and the links between them, as in "a --> b & c --> d".
func (p *parser) chain() bool {
	sources := p.nodeList()
	for sources != nil {
		l, found := p.link()
		if !found {
			return true
		}
		targets := p.nodeList()
		for _, from := range sources {
			for _, to := range targets {
				if p.edges = append(p.edges, &edge{from, to, l}); len(p.edges) > maxEdges {
					return false
				}
			}
		}
		sources = targets
	}
	return false
}

// nodeList returns nodes that are joined by "&", or nil if one cannot be read.
func (p *parser) nodeList() (list []*node) {
	for {
		m := p.take(nodeName)
		if m == nil || m[1] == "end" || m[1] == "subgraph" {
			return nil
		}
		n := p.mention(m[1])
		if s, label, found := p.nodeShape(n.label); found {
			if n.shape == subgraph {
				return nil
			}
			if p.described[n] && n.label != label {
				p.notes = append(p.notes, m[1]+"["+n.label+"]")
			}
			n.shape, n.label, p.described[n] = s, label, true
		}
		p.take(nodeClass)
		if list = append(list, n); p.take(ampersand) == nil {
			return list
		}
	}
}

// finish fills each subgraph's children, and refuses what no picture could show.
func (p *parser) finish() error {
	tooLong := func(label string) bool { return utf8.RuneCountInString(label) > maxLabel }
	switch {
	case len(p.open) > 1:
		return errors.New("a subgraph has no end")
	case len(p.nodes) == 0:
		return errors.New("it is empty")
	case slices.ContainsFunc(p.nodes, func(n *node) bool { return tooLong(n.label) }),
		slices.ContainsFunc(p.edges, func(e *edge) bool { return tooLong(e.label) }):
		return errors.New("a label is too long")
	}
	for _, n := range p.nodes {
		n.parent = cmp.Or(n.parent, p.root)
		n.parent.children = append(n.parent.children, n)
	}
	loops := map[*node]int{}
	for _, e := range p.edges {
		if e.from.within(e.to) || e.to.within(e.from) {
			return errors.New("a subgraph is linked to its own content")
		}
		if e.from == e.to {
			if loops[e.from]++; loops[e.from] > len(loopSides()) {
				return errors.New("a node has more than two links to itself")
			}
		}
	}
	return nil
}
