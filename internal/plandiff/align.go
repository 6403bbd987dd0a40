package plandiff

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// absent stands for the side of a pair that has no element.
const absent = -1

// pair holds the places of one element before and after.
type pair struct{ before, after int }

// align lists every element of both sequences in reading order, with equal ones
// paired. Between two such pairs, what was removed precedes what was added.
func align(before, after []string) []pair {
	var pairs []pair
	var at pair
	keepUntil := func(end int) {
		for ; at.before < end; at.before, at.after = at.before+1, at.after+1 {
			pairs = append(pairs, at)
		}
	}
	// lcs bounds its time by settling for a coarse answer after a hundred edits,
	// so it is given only the stretches between anchors.
	for _, anchor := range append(anchors(before, after), pair{len(before), len(after)}) {
		from := at
		for _, edit := range edits(before[from.before:anchor.before], after[from.after:anchor.after]) {
			keepUntil(from.before + edit.Start)
			for ; at.before < from.before+edit.End; at.before++ {
				pairs = append(pairs, pair{at.before, absent})
			}
			for ; at.after < from.after+edit.ReplEnd; at.after++ {
				pairs = append(pairs, pair{absent, at.after})
			}
		}
		keepUntil(min(anchor.before+1, len(before)))
	}
	return pairs
}

func edits(before, after []string) []lcs.Diff {
	if len(before) == 0 || len(after) == 0 {
		return []lcs.Diff{{End: len(before), ReplEnd: len(after)}}
	}
	return lcs.DiffLines(before, after)
}

// anchors returns the longest run of elements that occur once on each side, in the same order.
func anchors(before, after []string) []pair {
	inBefore, inAfter := onlyPlaces(before), onlyPlaces(after)
	type link struct {
		pair
		previous *link
	}
	var tails []*link // tails[n] ends the run of n+1 that ends earliest
	for i, key := range before {
		j, shared := inAfter[key]
		if !shared || j == absent || inBefore[key] == absent {
			continue
		}
		n, _ := slices.BinarySearchFunc(tails, j, func(l *link, j int) int { return l.after - j })
		if n == len(tails) {
			tails = append(tails, nil)
		}
		tails[n] = &link{pair: pair{i, j}}
		if n > 0 {
			tails[n].previous = tails[n-1]
		}
	}
	if len(tails) == 0 {
		return nil
	}
	var run []pair
	for l := tails[len(tails)-1]; l != nil; l = l.previous {
		run = append(run, l.pair)
	}
	slices.Reverse(run)
	return run
}

// onlyPlaces maps each key to its place, or to absent if it has several.
func onlyPlaces(keys []string) map[string]int {
	places := make(map[string]int, len(keys))
	for i, key := range keys {
		if _, repeated := places[key]; repeated {
			i = absent
		}
		places[key] = i
	}
	return places
}

const (
	// alike is the least likeness at which one element counts as a rewording of another.
	alike = 0.4
	// lookAhead is how many added elements are tried for each removed one.
	lookAhead = 12
)

// reworded pairs removed elements with the added ones that took their place.
// likeness runs from 0 to 1, and is negative for two that must stay apart. One
// element replaced by one is paired if its likeness is at least lone.
func reworded(pairs []pair, lone float64, likeness func(pair) float64) []pair {
	var out []pair
	for len(pairs) > 0 {
		var removed, added []pair
		for ; len(pairs) > 0 && (pairs[0].before == absent || pairs[0].after == absent); pairs = pairs[1:] {
			if pairs[0].after == absent {
				removed = append(removed, pairs[0])
			} else {
				added = append(added, pairs[0])
			}
		}
		least := alike
		if len(removed) == 1 && len(added) == 1 {
			least = lone
		}
		for n, r := range removed {
			best, score := absent, least
			for i, a := range added[:min(len(added), lookAhead)] {
				if s := likeness(pair{r.before, a.after}); s > score || s == score && best == absent {
					best, score = i, s
				}
			}
			if best != absent && n+1 < len(removed) && likeness(pair{removed[n+1].before, added[best].after}) > score {
				best = absent // it is the next one's rewording
			}
			if best != absent {
				out = append(out, added[:best]...)
				r.after, added = added[best].after, added[best+1:]
			}
			out = append(out, r)
		}
		out = append(out, added...)
		if len(pairs) > 0 {
			out, pairs = append(out, pairs[0]), pairs[1:]
		}
	}
	return out
}

func keys[T any](elements []T, key func(T) string) []string {
	out := make([]string, len(elements))
	for i, e := range elements {
		out[i] = key(e)
	}
	return out
}
