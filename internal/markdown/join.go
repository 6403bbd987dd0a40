package markdown

import "slices"

// joined returns r with the series that count up to it or on from it in another
// form, as a list of 1 and 2 does to the headings 3 and 4. Where two series
// could fill the same place, neither is taken, and a warning names them.
func (o *outline) joined(r run) run {
	if r == nil || r[0].number == "" || r.last().number == "" {
		return r
	}
	// Series are filed by the number that they start with, and by the one that would follow them.
	starting, awaiting := map[string][]run{}, map[string][]run{}
	for _, series := range o.series {
		if first := series[0]; first.number != "" && !slices.ContainsFunc(series, o.cannotJoin) {
			next := series.last().successor()
			starting[first.number] = append(starting[first.number], series)
			awaiting[next] = append(awaiting[next], series)
		}
	}
	for {
		before := slices.DeleteFunc(slices.Clone(awaiting[r[0].number]), func(s run) bool { return !s.leadsTo(r) })
		after := slices.DeleteFunc(slices.Clone(starting[r.last().successor()]), func(s run) bool { return !r.leadsTo(s) })
		switch {
		case len(before) == 1:
			r = slices.Concat(before[0], r)
		case len(after) == 1:
			r = slices.Concat(r, after[0])
		default:
			return r
		}
	}
}

// leadsTo reports whether next comes after r, in another form.
func (r run) leadsTo(next run) bool {
	return r.last().form != next[0].form && r.last().precedes(next[0])
}

// cannotJoin reports whether a mark is set aside, or is detail under a numbered heading.
func (o *outline) cannotJoin(m *mark) bool {
	if m.own != nil && m.own.plainly(topicBackground) || m.in.setAside() && !m.in.aboutFiles() || o.inContingency(m) {
		return true
	}
	return m.number == "" || m.own == nil && o.sectionAt(m.start).number != ""
}
