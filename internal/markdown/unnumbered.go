package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// subheadings returns the unnumbered headings under one such as "Steps", unless
// they only group steps that are marked in some other way.
func (o *outline) subheadings(s *section) run {
	if !s.exact || !s.topic.promising() {
		return nil
	}
	for _, m := range s.marks {
		if m.form == formHeading || m.listed() && m.in.scope() == s && m.in.heading == s.heading {
			return nil
		}
	}
	var r run
	groups := true
	for _, child := range s.children {
		if child.plainly(topicSteps) {
			return nil
		}
		listed := slices.ContainsFunc(child.marks, (*mark).listed)
		if o.mayBeStep(child) {
			r = append(r, o.headingMark(child, formSubheading))
			groups = groups && (listed || child.setAside())
		}
	}
	if len(r) < 2 || groups {
		return nil
	}
	return r
}

// mayBeStep reports whether an unnumbered section is neither background nor a contingency.
func (o *outline) mayBeStep(s *section) bool {
	c := o.contingencyAt(s.start)
	return !s.plainly(topicBackground) && (c == nil || c.section != s && c.doubtful)
}

var (
	inlineLink = regexp.MustCompile(`\[([^\[\]]+)\]\([^()]*(?:\([^()]*\)[^()]*)*\)`)
	// fileHeading matches a path, with at most a tag such as "[NEW]" or a word before it, and a remark after it.
	fileHeading = regexp.MustCompile(`^(?:\[[\pL /]+\]\s*|(?:\pL+ )?\pL+[:：]?\s+)?[*\x60]*` +
		`([\pL\pN_@./\\()\[\]-]*\.[a-z][a-z0-9]{0,9}|[\w./-]*(?:Dockerfile|Makefile))[*\x60]*(?:$|\s*[:：(（\[–—]|\s+-\s)`)
	// product matches names such as "Node.js", which look like files and are not.
	product = regexp.MustCompile(`^(?:Node|Next|Nuxt|Vue|React|Three|Express|Chart|D3)\.js$|\.(?:com|org|net|io|dev|ai)$`)
)

// fileHeadings returns the unnumbered headings that each name a file, at whatever level.
func (o *outline) fileHeadings() run {
	var r run
	for _, s := range o.sections {
		if s == o.top || s.heading == nil || s.number != "" || len(r) > 0 && s.start < r.last().own.end ||
			s.parent.setAside() && !s.parent.aboutFiles() || o.contingencyAt(s.parent.start) != nil {
			continue
		}
		title := inlineLink.ReplaceAllString(s.title, "$1")
		if name := fileHeading.FindStringSubmatch(title[len(leadPattern.FindString(title)):]); name != nil && !product.MatchString(name[1]) {
			m := o.headingMark(s, formFile)
			m.title = title
			r = append(r, m)
		}
	}
	if len(r) < 2 {
		return nil
	}
	return r
}

// commandSections returns the headings of a runbook that numbers nothing. At
// least two of them, and half of them, must have something to type.
func (o *outline) commandSections() run {
	if len(o.sections) == 1 || o.hasCommands(0, o.sections[1].start) {
		return nil // no heading could name those commands
	}
	r := o.procedure(o.sections[0])
	typed, isWork := 0, false
	for _, s := range o.spans(r) {
		if o.hasTerminalFence(s.start, s.end) {
			typed++
			isWork = isWork || !s.own.setAside()
		}
	}
	if !isWork || typed < 2 || 2*typed < len(r) {
		return nil
	}
	return r
}

// procedure returns the sections under s that are steps of a runbook. If one has several
// subsections with commands, those are the steps in its place.
func (o *outline) procedure(s *section) run {
	var r run
	for _, child := range s.children {
		if child != o.top && (!o.mayBeStep(child) || child.setAside() && !o.hasTerminalFence(child.start, child.end)) {
			continue
		}
		parts := 0
		for _, part := range child.children {
			if o.mayBeStep(part) && o.hasTerminalFence(part.start, part.end) {
				parts++
			}
		}
		isGroup := len(child.children) > 0 && (child == o.top || parts > 1 && !child.setAside())
		if !isGroup || o.hasTerminalFence(child.start, child.children[0].start) {
			r = append(r, o.headingMark(child, formSubheading))
		}
		if isGroup {
			r = append(r, o.procedure(child)...)
		}
	}
	return r
}

// hasTerminalFence reports whether a fence between two offsets is for a terminal, whether or not Runbook would run it.
func (o *outline) hasTerminalFence(start, end int) bool {
	shells := strings.Fields("sh bash shell zsh fish console shell-session powershell pwsh cmd bat")
	return slices.ContainsFunc(o.fencesIn(start, end), func(f *ast.FencedCodeBlock) bool {
		return slices.Contains(shells, languageOf(o.info(f)))
	})
}

// workSections returns the section that holds a list and those beside it, if it
// is only the first of three or more that each list work.
func (o *outline) workSections(list run) run {
	if list == nil {
		return nil
	}
	holder := o.sectionAt(list[0].start)
	if holder == o.top || holder.parent == nil || holder.number != "" || list.last().start >= holder.end {
		return nil
	}
	var r run
	for _, s := range holder.parent.children {
		switch {
		case !o.mayBeStep(s) || s.setAside():
		case len(s.marks) == 0 && !o.hasTerminalFence(s.start, s.end), s.number != "":
			return nil
		default:
			r = append(r, o.headingMark(s, formSubheading))
		}
	}
	if len(r) < 3 || r[0].own != holder {
		return nil
	}
	return r
}
