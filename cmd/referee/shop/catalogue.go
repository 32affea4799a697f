package shop

import (
	"fmt"
	"slices"
	"strconv"
)

type pence int

func (p pence) String() string { return fmt.Sprintf("£%d.%02d", p/100, p%100) }

type category struct{ Slug, Name, Blurb string }

func categories() []category {
	return []category{
		{"garden", "Garden", "For watering, carrying and staying dry."},
		{"tools", "Tools", "Ash handles and steel that keeps an edge."},
		{"pots", "Pots", "Frost-proof, with a hole where it matters."},
		{"seeds", "Seeds", "Open-pollinated, and packed this season."},
		{"bulbs", "Bulbs", "Plant in autumn, forget, and be surprised."},
		{"wildlife", "Wildlife", "Board and lodging for useful visitors."},
	}
}

type product struct {
	ID              int
	category        string
	Name            string
	Price           pence
	Stock           int
	picture, colour string
	Blurb           string
}

// Image is the address of the product's picture.
func (p product) Image() string { return fmt.Sprintf("/images/%d.svg", p.ID) }

// catalogue lists the products in their featured order, which is not by price.
func catalogue() []product {
	return []product{
		{101, "garden", "Watering can", 2499, 14, "can", "#4f8a8b", "Nine litres, with a brass rose for seedlings."},
		{102, "garden", "Garden gloves", 999, 40, "gloves", "#e0a030", "Thorn-proof palms and a long cuff."},
		{103, "garden", "Garden hose", 3450, 9, "hose", "#4c9a52", "Twenty metres that will not kink."},
		{104, "garden", "Wellington boots", 4200, 0, "boots", "#35604a", "Natural rubber, lined for cold mornings."},
		{105, "garden", "Jute twine", 450, 62, "twine", "#c49a5c", "A hundred metres, soft on stems."},
		{106, "garden", "Storm lantern", 1850, 7, "lantern", "#b8503c", "For the last hour of weeding."},
		{201, "tools", "Hand trowel", 1250, 25, "trowel", "#b5773f", "A narrow blade, marked in centimetres."},
		{202, "tools", "Border fork", 2900, 11, "fork", "#b5773f", "Four forged tines for tight beds."},
		{203, "tools", "Pruning shears", 1975, 18, "shears", "#c8452f", "A clean bypass cut, up to two centimetres."},
		{204, "tools", "Potting trowel", 875, 0, "trowel", "#4f8a8b", "A deep scoop for compost."},
		{301, "pots", "Terracotta pot", 650, 80, "pot", "#c8693f", "The plain pot that suits every plant."},
		{302, "pots", "Glazed blue pot", 1600, 12, "pot", "#3f6fa8", "Twice fired, and no two alike."},
		{303, "pots", "Stoneware pot", 2200, 0, "pot", "#9a9688", "Heavy enough for a windy step."},
		{304, "pots", "Ochre herb pot", 1100, 21, "pot", "#d9a441", "Fits a kitchen windowsill."},
		{401, "seeds", "Tomato seeds", 295, 55, "packet", "#d64533", "A sweet cherry tomato that ripens outdoors."},
		{402, "seeds", "Sunflower seeds", 225, 70, "packet", "#eab226", "Three metres tall in a good year."},
		{403, "seeds", "Cornflower seeds", 195, 0, "packet", "#4a6fd0", "Sow where they are to flower."},
		{404, "seeds", "Sweet pea seeds", 325, 33, "packet", "#d873a8", "Old kinds, chosen for their scent."},
		{501, "bulbs", "Red tulips", 750, 30, "tulip", "#d23c3c", "Twelve bulbs, flowering in April."},
		{502, "bulbs", "White tulips", 695, 26, "tulip", "#fffdf5", "Twelve bulbs that glow at dusk."},
		{503, "bulbs", "Black tulips", 995, 0, "tulip", "#43284a", "Twelve bulbs of the darkest maroon."},
		{504, "bulbs", "Apricot tulips", 850, 19, "tulip", "#f2a262", "Twelve bulbs, lightly scented."},
		{505, "bulbs", "Yellow tulips", 595, 44, "tulip", "#f0c62e", "Twelve bulbs that come back each year."},
		{601, "wildlife", "Nest box", 1800, 16, "nestbox", "#5c8fa3", "A small door, for blue tits."},
		{602, "wildlife", "Seed feeder", 1350, 22, "feeder", "#35604a", "Comes apart for cleaning."},
		{603, "wildlife", "Sparrow house", 2400, 0, "nestbox", "#b8503c", "Hang it high, under the eaves."},
	}
}

func productsWhere(keep func(product) bool) []product {
	return slices.DeleteFunc(catalogue(), func(p product) bool { return !keep(p) })
}

func productsNumbered(ids ...int) []product {
	return productsWhere(func(p product) bool { return slices.Contains(ids, p.ID) })
}

func findProduct(id string) (product, bool) {
	for _, p := range catalogue() {
		if strconv.Itoa(p.ID) == id {
			return p, true
		}
	}
	return product{}, false
}
