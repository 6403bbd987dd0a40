package workspace

import (
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
)

// Check says why a folder can never be tracked, or returns nil. It starts no process.
func (s Store) Check(folder string) error {
	_, _, err := s.check(folder)
	return err
}

// check is [Store.Check], and also returns the folder's path without links and the git to use on it.
func (s Store) check(folder string) (string, git, error) {
	folder, err := resolve(folder)
	if err != nil {
		return "", git{}, err
	}
	for _, home := range homes() {
		switch {
		case contains(folder, home) && contains(home, folder):
			return "", git{}, errors.New("the folder is a home folder")
		case contains(folder, home):
			return "", git{}, errors.New("the folder contains a home folder")
		}
	}
	if slices.ContainsFunc(s.hidden(), func(hidden string) bool { return contains(hidden, folder) }) {
		return "", git{}, errors.New("the folder is among Planroom's own data")
	}
	if slices.Contains(strings.Split(filepath.ToSlash(folder), "/"), ".git") {
		return "", git{}, errors.New("the folder is part of a .git folder")
	}
	g, err := findGit(folder)
	return folder, g, err
}

func (s Store) hidden() []string { return append([]string{s.Dir}, s.Hidden...) }

func resolve(folder string) (string, error) {
	folder, err := filepath.Abs(folder)
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err == nil {
		_, err = os.Stat(folder + "/.") // fails for a file
	}
	if err != nil {
		return "", because("the folder cannot be read", err)
	}
	return folder, nil
}

// homes returns the user's home by the environment and by the system, which may differ.
func homes() []string {
	found := []string{os.Getenv("HOME")}
	if u, err := user.Current(); err == nil {
		found = append(found, u.HomeDir)
	}
	return found
}

// contains reports whether inner is outer or lies below it. It compares the
// folders themselves, so neither links nor letter case can mislead it.
func contains(outer, inner string) bool {
	want, err := os.Stat(outer)
	if err != nil || inner == "" {
		return false
	}
	if direct, err := filepath.EvalSymlinks(inner); err == nil {
		inner = direct
	}
	for ; ; inner = filepath.Dir(inner) {
		if info, err := os.Stat(inner); err == nil && os.SameFile(info, want) {
			return true
		}
		if inner == filepath.Dir(inner) {
			return false
		}
	}
}
