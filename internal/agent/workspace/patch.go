package workspace

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"planroom/planmode"
)

var (
	sectionHeader = regexp.MustCompile(`^diff --git a/(\d+)/\S+ b/(\d+)/`)
	hunkHeader    = regexp.MustCompile(`^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@`)
)

// section is one file's part of a patch.
type section struct {
	// old and new number the changes that its two sides come from.
	old, new             int
	hunks                []planmode.Hunk
	additions, deletions int
	// bytes is the size of its lines. If there was no room for them, it has no hunks.
	bytes   int
	dropped bool
}

// patch has git find the renames and the hunks of the changes whose content is
// kept. Those that git has not reached when its time is up are left with no section.
func (j *job) patch(changes []*change, out *writer) ([]*change, error) {
	if !slices.ContainsFunc(changes, (*change).isKept) {
		_, err := out.finish()
		return changes, err
	}
	commits, err := commitSides(changes, out)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(j.ctx, j.limits.Time/6)
	defer cancel()
	p, err := out.start(ctx, nil, append([]string{"diff-tree", "-r", "-p", "-U3", "-M", "-l1000", "--no-ext-diff", "--no-textconv"}, commits...)...)
	var sections []section
	if err == nil {
		sections = parsePatch(p.out)
		_, err = p.finish()
	}
	if err != nil {
		if ctx.Err() == nil {
			return nil, err
		}
		// The last file may be cut short, in either of its sections.
		if len(sections) > 0 {
			last := sections[len(sections)-1].new
			sections = slices.DeleteFunc(sections, func(s section) bool { return s.new == last })
		}
	}
	for _, s := range sections {
		c := changes[s.new]
		if s.old != s.new {
			c.old, changes[s.old].old = changes[s.old].old, nil
		}
		c.sections = append(c.sections, s)
	}
	return withoutEmptied(changes), nil
}

// commitSides writes a commit of the old versions and one of the new, and returns their ids.
// Git gets no real path to refuse or to quote: each is the number of its change,
// and then its base name in hex, which helps to pair renames.
func commitSides(changes []*change, out *writer) ([]string, error) {
	var script []byte
	for side := range 2 {
		script = fmt.Appendf(script, "commit refs/heads/none\nmark :%d\ncommitter <> 0 +0000\ndata 0\ndeleteall\n", side+1)
		for i, c := range changes {
			if e := [2]*entry{c.old, c.new}[side]; e != nil && c.isKept() {
				script = fmt.Appendf(script, "M %s %x %06d/%x\n", e.Stat.gitMode(), e.ID, i, path.Base(e.Path))
			}
		}
		script = append(script, '\n')
	}
	// Once reset, the branch is not written, so a kill can leave no lock on it.
	if err := out.send(script, []byte("get-mark :1\nget-mark :2\nreset refs/heads/none\n\n")); err != nil {
		return nil, err
	}
	answer, err := out.finish()
	commits := strings.Fields(answer)
	if err == nil && len(commits) != 2 {
		err = errors.New("git gave an answer that was not understood")
	}
	return commits, err
}

// parsePatch counts every line, but keeps only those that a diff has room for.
func parsePatch(patch *bufio.Reader) (sections []section) {
	var s *section
	inHunk, room := false, planmode.MaxDiffBytes
	for {
		line, err := patch.ReadString('\n')
		if err != nil {
			return sections
		}
		switch sign := line[0]; {
		case sign == 'd' && sectionHeader.MatchString(line):
			if s != nil && !s.dropped {
				room -= s.bytes
			}
			m := sectionHeader.FindStringSubmatch(line)
			sections = append(sections, section{old: number(m[1]), new: number(m[2])})
			s, inHunk = &sections[len(sections)-1], false
		case s == nil:
		case sign == '@' && hunkHeader.MatchString(line):
			m := hunkHeader.FindStringSubmatch(line)
			if inHunk = true; !s.dropped {
				s.hunks = append(s.hunks, planmode.Hunk{Old: firstLine(m[1], m[2]), New: firstLine(m[3], m[4])})
			}
		case inHunk:
			s.add(line, room > 0)
		}
	}
}

func (s *section) add(line string, hasRoom bool) {
	switch line[0] {
	case '+':
		s.additions++
	case '-':
		s.deletions++
	case '\\': // the line before ends a file that has no final line feed
		if !s.dropped {
			lines := s.hunks[len(s.hunks)-1].Lines
			lines[len(lines)-1] = strings.TrimSuffix(lines[len(lines)-1], "\n")
		}
		return
	}
	if s.bytes += len(line); s.bytes > planmode.MaxFilePatch || !hasRoom {
		s.hunks, s.dropped = nil, true
		return
	}
	last := &s.hunks[len(s.hunks)-1]
	last.Lines = append(last.Lines, line)
}

// firstLine numbers a hunk's first line. For a side with no line, git gives the number of the line before.
func firstLine(start, count string) int {
	if count == ",0" {
		return number(start) + 1
	}
	return number(start)
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // a pattern has matched them
	return n
}
