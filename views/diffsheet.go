package views

import (
	"path"
	"slices"
	"strings"

	"planroom/internal/diffhtml"
	"planroom/planmode"
)

const (
	// filesPerPage bounds a page's list, and that of the changes outside any step.
	filesPerPage = 200
	// shortList is the longest list of files that starts unfolded.
	shortList = 15
	// maxAttemptLinks is how many of a step's latest attempts are offered.
	maxAttemptLinks = 50
	// A file with more lines than this, or more bytes, is shown on request.
	largeFileLines = 500
	largeFileBytes = 64 << 10
	// pageHTML is how many bytes of code a page may have before it folds the remaining
	// files. Those under discussion get as much again. rowHTML is what a line adds to its code.
	pageHTML = 1 << 20
	rowHTML  = 250
)

// diffSheet is what one page shows of a diff.
type diffSheet struct {
	Sections []fileSection
	// Page is among Pages, from 1.
	Page, Pages int
	// Loose are the threads whose files have no section.
	Loose []Thread
}

// fileSection is a changed file, with its code unless that is folded.
type fileSection struct {
	planmode.FileChange
	Anchor string
	// Folded says why the code is shown only on request.
	Folded string
	Part   diffhtml.Part
	// Above are the threads whose lines are not shown.
	Above []Thread
	// Under and Forms hold the other threads and the keys of the open forms, by the index of their line.
	Under map[int][]Thread
	Forms map[int]string
}

func (v *Files) sheet() diffSheet {
	files := v.Diff.Files
	s := diffSheet{Page: 1, Pages: 1}
	if v.File != "" {
		files = slices.DeleteFunc(slices.Clone(files), func(f planmode.FileChange) bool { return fileAnchor(f.Path) != v.File })
	} else if len(files) > filesPerPage {
		s.Pages = (len(files) + filesPerPage - 1) / filesPerPage
		s.Page = min(max(v.Page, 1), s.Pages)
		files = files[(s.Page-1)*filesPerPage : min(s.Page*filesPerPage, len(files))]
	}

	var renderer diffhtml.Renderer
	threads, spent := v.lineThreads(), 0
	for _, file := range files {
		section := fileSection{FileChange: file, Anchor: fileAnchor(file.Path)}
		own := threads[file.Path]
		delete(threads, file.Path)
		discussed := own != nil || slices.ContainsFunc(v.Forms, func(key string) bool { return isInFile(key, section.Anchor) })
		if v.File != "" {
			section.Part = renderer.Part(file, v.From)
		} else if section.Folded = whyFolded(file, discussed, spent); section.Folded == "" {
			section.Part = renderer.Part(file, 0)
		}
		spent += section.Part.Size + rowHTML*(section.Part.To-section.Part.From)
		if discussed {
			v.discuss(&section, own)
		}
		s.Sections = append(s.Sections, section)
	}
	if v.File == "" {
		s.Loose = v.looseThreads(threads)
	}
	return s
}

// whyFolded is empty for a file whose code is shown at once. spent is the size of the code before it.
func whyFolded(file planmode.FileChange, discussed bool, spent int) string {
	var lines, size int
	for line := range diffhtml.Lines(file) {
		lines, size = lines+1, size+len(line.Text)
	}
	switch {
	case lines == 0, discussed && spent < 2*pageHTML:
		return ""
	case file.Status == planmode.FileDeleted:
		return "This file was deleted."
	case isLockFile(file.Path):
		return "This is a lock file, which a tool usually writes."
	case lines > largeFileLines || size > largeFileBytes:
		return "This diff is large."
	case spent >= pageHTML:
		return "This page is long, so the remaining files are folded."
	}
	return ""
}

func isLockFile(file string) bool {
	name := path.Base(file)
	return name == "go.sum" || name == "go.work.sum" || name == "npm-shrinkwrap.json" ||
		slices.ContainsFunc([]string{".lock", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl"}, func(end string) bool { return strings.HasSuffix(name, end) })
}
