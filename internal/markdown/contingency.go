package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// contingency is a stretch of a plan that is meant only for when things go
// wrong, under a heading or a lead-in such as "Rollback" or "If it fails".
type contingency struct {
	name       string
	start, end int
	// section is nil after a lead-in.
	section *section
	// doubtful says that the name could also be that of work, as "Undo stack" is.
	doubtful bool
}

// findContingencies returns the outermost contingencies, in order.
func (o *outline) findContingencies() []contingency {
	// In a plan for a rollback, "Revert the commit" is the work itself.
	isTheJob := startsWith(o.top.title, traitRecovery)
	var found []contingency
	for _, s := range o.sections {
		if sure := subjectOf(s.title).kind == traitRecovery; s != o.top && (sure || !isTheJob && suggestsRecovery(s.title)) {
			found = append(found, contingency{s.title, s.start, s.end, s, !sure})
		}
	}
	for _, n := range descendants[ast.Node](o.root) {
		if n.Type() != ast.TypeInline && !isLeaf(n) {
			found = append(found, o.afterLeadIns(n)...)
		}
	}
	slices.SortStableFunc(found, func(a, b contingency) int { return a.start - b.start })
	var outermost []contingency
	for _, c := range found {
		if len(outermost) == 0 || c.start >= outermost[len(outermost)-1].end {
			outermost = append(outermost, c)
		}
	}
	return outermost
}

// isOnlyRecovery reports whether the whole plan is a rollback: its title says so, and all of its
// commands are in contingencies.
func (o *outline) isOnlyRecovery() bool {
	return namesRecovery(o.top.title) &&
		!slices.ContainsFunc(o.runnable, func(f *ast.FencedCodeBlock) bool { return o.contingencyAt(f.Pos()) == nil })
}

// namesRecovery reports whether a name is, or may be, that of a rollback.
func namesRecovery(name string) bool {
	return subjectOf(name).kind == traitRecovery || suggestsRecovery(name)
}

// afterLeadIns returns the contingencies that lead-ins open among the children
// of a block. Nothing marks where one ends, so it is taken to go on until a
// heading, a rule or a lead-in of its own rank about something else.
func (o *outline) afterLeadIns(parent ast.Node) []contingency {
	var found []contingency
	var open *contingency
	// A lead-in straight after the opening one shows that it has parts, as "Troubleshooting" often does.
	var opener ast.Node
	var hasParts bool
	finish := func(at int) {
		if open != nil {
			open.end = at
			found, open = append(found, *open), nil
		}
	}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if n.Kind() == ast.KindThematicBreak || n.Kind() == ast.KindHeading ||
			n.Kind() == ast.KindHTMLBlock && strings.HasPrefix(o.line(n, 0), "</details") {
			finish(o.startOf(n))
		}
		for _, l := range o.leadIns(n) {
			s := subjectOf(l.name)
			switch sure := s.kind == traitRecovery; {
			case sure || l.emphatic && suggestsRecovery(l.name):
				if open == nil {
					open, opener, hasParts = &contingency{name: l.name, start: l.start, doubtful: !sure}, nil, false
					if l.alone {
						opener = n
					}
				}
			case l.emphatic && opener != nil && n.PreviousSibling() == opener && !s.exact:
				hasParts = true
			case startsWith(l.name, traitCallout):
			case l.emphatic && !hasParts && (l.alone || opener == nil), s.exact && s.topic.promising() && opener == nil:
				finish(l.start)
			}
		}
	}
	if open != nil {
		finish(o.endOf(parent))
	}
	return found
}

// leadIn is a line that names what follows it.
type leadIn struct {
	name  string
	start int
	// emphatic says that it is set off as a heading would be, and alone that its line holds nothing else.
	emphatic, alone bool
}

var (
	emphaticStart = regexp.MustCompile(`^(?:\*\*(.+?)\*\*|__(.+?)__|[*_]([^*_]+)[*_]:?$|(?:<details[^>]*>\s*)?<summary>(?:<\w+>)?(.+?)</)`)
	firstClause   = regexp.MustCompile(`^[^,.:;，。：、]*`)
	// purpose matches the "To undo" of "To undo the move, run:".
	purpose = regexp.MustCompile(`^(?i:to|para|pour|per|zum|для|чтобы) `)
)

// leadIns returns the lines of a block that name what follows them. A line without emphasis counts
// only if it ends in a colon or a fence follows it.
func (o *outline) leadIns(n ast.Node) []leadIn {
	if n.Kind() == ast.KindHeading && n.Parent() != o.root {
		return []leadIn{{oneLine(o.content(n)), o.startOf(n), true, true}}
	}
	if !isProse(n) && n.Kind() != ast.KindHTMLBlock {
		return nil
	}
	var found []leadIn
	for i := range n.Lines().Len() {
		line, start := o.line(n, i), o.lineStart(n.Lines().At(i).Start)
		line = line[len(leadPattern.FindString(line)):]
		if m := emphaticStart.FindStringSubmatch(line); m != nil {
			found = append(found, leadIn{strings.Join(m[1:], ""), start, true, strings.Trim(line[len(m[0]):], ":： ") == ""})
			continue
		}
		introduces := strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：") || isFence(n.NextSibling())
		if name := firstClause.FindString(line); introduces && isProse(n) {
			found = append(found, leadIn{name: name, start: start, emphatic: purpose.MatchString(name) && suggestsRecovery(purpose.ReplaceAllString(name, "to "))})
		}
	}
	return found
}

// contingencyAt returns the contingency that an offset is in, or nil.
func (o *outline) contingencyAt(offset int) *contingency {
	i, _ := slices.BinarySearchFunc(o.contingencies, offset+1, func(c contingency, at int) int { return c.end - at })
	if i < len(o.contingencies) && o.contingencies[i].start <= offset {
		return &o.contingencies[i]
	}
	return nil
}

// heldBack reports whether an offset is in a contingency that should not be made a step: one whose
// name leaves no doubt, or one that has commands.
func (o *outline) heldBack(offset int) bool {
	c := o.contingencyAt(offset)
	return c != nil && (!c.doubtful || o.hasCommands(c.start, c.end))
}

// inContingency reports whether a mark is one of the steps of a rollback rather
// than of the plan. A doubtful name counts only if commands are at stake.
func (o *outline) inContingency(m *mark) bool {
	c := o.contingencyAt(m.start)
	if c == nil || c.start == m.start || o.onlyRecovery {
		return false
	}
	return !c.doubtful || c.section != nil && c.section.number == "" && o.hasCommands(c.start, c.end)
}

// withoutContingencies cuts the contingencies that have commands out of a step.
// A step is one range of the text, so commands that follow one make a step of their own.
func (o *outline) withoutContingencies(whole step) []step {
	var pieces []step
	piece := whole
	for _, fence := range o.commandsIn(whole.start, whole.end) {
		c := o.contingencyAt(fence.Pos())
		if c == nil || c.end <= piece.start {
			continue
		}
		pieces = append(pieces, step{piece.mark, max(c.start, piece.start)})
		piece = step{&mark{start: c.end, body: c.end}, max(c.end, whole.end)}
		if s := o.sectionAt(c.end); s.heading != nil && s.start == c.end {
			piece.mark = o.headingMark(s, formSubheading)
		}
	}
	pieces = append(pieces, piece)
	first := pieces[0]
	pieces = slices.DeleteFunc(pieces, func(p step) bool { return !o.hasCommands(p.start, p.end) })
	// The title of the plan or the step goes to the first piece that is left.
	if len(pieces) == 0 {
		return []step{first}
	}
	if pieces[0].mark != whole.mark {
		pieces[0].title, pieces[0].body = whole.title, pieces[0].start
	}
	return pieces
}
