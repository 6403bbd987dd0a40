package planmode

import (
	"encoding/json"
	"slices"
)

// Fit withholds the content of the largest files until the JSON of all of them
// has at most limit bytes. It reports false if even the bare list is too long.
func Fit(files []FileChange, limit int) (fitted []FileChange, ok bool) {
	if len(files) > MaxDiffFiles {
		return nil, false
	}
	sizes, largest, total := make([]int, len(files)), make([]int, len(files)), 0
	for i, file := range files {
		sizes[i], largest[i] = file.encodedSize(), i
		total += sizes[i]
	}
	slices.SortStableFunc(largest, func(a, b int) int { return sizes[b] - sizes[a] })
	fitted = slices.Clone(files)
	for _, i := range largest {
		if total <= limit {
			break
		}
		if file := files[i]; file.Additions+file.Deletions > 0 {
			fitted[i] = file.Withhold(WithheldSize)
			total += fitted[i].encodedSize() - sizes[i]
		}
	}
	return fitted, total <= limit
}

func (f FileChange) encodedSize() int {
	data, _ := json.Marshal(f) // strings and numbers always encode
	return len(data) + len(",")
}
