package pixels

import (
	"cmp"
	"image"
	"slices"
)

// Region is changed pixels that lie close together.
type Region struct {
	Bounds  image.Rectangle
	Changed int
}

// Changes in neighbouring cells are one region. A cell is wider than the space between two words.
const cellWidth, cellHeight = 16, 8

// Regions groups the changed pixels, the largest group first.
func (d *Difference) Regions() []Region {
	whole := d.before.Rect.Union(d.after.Rect)
	across, down := whole.Dx()/cellWidth+1, whole.Dy()/cellHeight+1
	cells := make([]Region, across*down)
	d.each(func(x, y int) {
		cells[y/cellHeight*across+x/cellWidth].add(Region{image.Rect(x, y, x+1, y+1), 1})
	})
	var regions []Region
	for start := range cells {
		var region Region
		for open := []int{start}; len(open) > 0; {
			at := open[len(open)-1]
			if open = open[:len(open)-1]; cells[at].Changed == 0 {
				continue
			}
			region.add(cells[at])
			cells[at] = Region{}
			for y := max(at/across-1, 0); y <= min(at/across+1, down-1); y++ {
				for x := max(at%across-1, 0); x <= min(at%across+1, across-1); x++ {
					if cells[y*across+x].Changed > 0 {
						open = append(open, y*across+x)
					}
				}
			}
		}
		if region.Changed > 0 {
			regions = append(regions, region)
		}
	}
	slices.SortStableFunc(regions, func(a, b Region) int { return cmp.Compare(b.Changed, a.Changed) })
	return regions
}

func (r *Region) add(other Region) {
	r.Bounds, r.Changed = r.Bounds.Union(other.Bounds), r.Changed+other.Changed
}
