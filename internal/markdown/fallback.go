package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// fallbackOver returns the words over a block which hint that it is not always
// meant to run, or "". Such a block is not held back as one in a contingency is,
// since "Restore the database" may be the work itself.
func (o *outline) fallbackOver(fence *ast.FencedCodeBlock, in step) string {
	for n := blockBefore(fence); n != nil && n.Kind() != ast.KindHeading; n = blockBefore(n) {
		if start := o.startOf(n); start < in.start || o.hasCommands(start, fence.Pos()) {
			break
		}
		for _, l := range o.leadIns(n) {
			text := l.name
			if !l.emphatic {
				text = o.excerptAt(l.start).text
			}
			if (l.start > in.start || in.number == "") && hintsAtFallback(text, l.emphatic) {
				return text
			}
		}
	}
	for s := o.sectionAt(fence.Pos()); s != nil && s != o.top; s = s.parent {
		if s.fallback {
			return oneLine(o.content(s.heading))
		}
	}
	return ""
}

// blockBefore returns the sibling before n, or else the one before the nearest block around it.
func blockBefore(n ast.Node) ast.Node {
	for ; n != nil; n = n.Parent() {
		if before := n.PreviousSibling(); before != nil {
			return before
		}
	}
	return nil
}

// hintsAtFallback reports whether a text sets a condition or speaks of going back.
// A name such as "Add undo" does not, though a sentence such as "Run this to undo it" does.
func hintsAtFallback(text string, isName bool) bool {
	for clause := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(qualifiers+",.;，。、", c) }) {
		words := wordsOf(clause)
		goesBack := slices.ContainsFunc(words, func(w word) bool { return w.traits.has(traitRecovery | traitFallback) })
		if atEitherEnd(words, traitSupposition) || onFailure(words) || goesBack && (!isName || !namesWork(words)) {
			return true
		}
	}
	return false
}
