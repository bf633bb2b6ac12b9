package calc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hearth/internal/table"
	"hearth/tools"
)

// unitNames gives each unit's code in a spreadsheet's CONVERT, the name by which it is shown, and its other names.
var unitNames = []string{
	"mm,mm,millimeter", "cm,cm,centimeter", "m,m,meter", "km,km,kilometer", "in,inches,inch,in", "ft,feet,foot,ft", "yd,yards,yd", "mi,miles,mi", "Nmi,nautical miles,nmi",
	"mg,mg,milligram", "g,g,gram", "kg,kg,kilogram,kilo", "Mg,tonnes,t", "ozm,ounces,oz", "lbm,pounds,lb", "stone,stone,st",
	"ml,ml,milliliter", "l,litres,l,liter", "m3,cubic metres,m3,cubic meter", "tsp,US teaspoons,teaspoon,tsp", "tbs,US tablespoons,tablespoon,tbsp", "oz,US fluid ounces,fluid ounce,fl oz",
	"cup,US cups,cup", "pt,US pints,pint,pt", "qt,US quarts,quart,qt", "gal,US gallons,gallon,gal", "uk_pt,UK pints,imperial pint", "uk_gal,UK gallons,imperial gallon",
	"m2,square metres,m2,square meter,sqm,sq m", "ft2,square feet,ft2,square foot,sq ft,sqft", "mi2,square miles,mi2", "ha,hectares,ha", "uk_acre,acres",
	"Mm2,square km,km2,square kilometer", // a million m2: the library does not square a prefix
	"m/s,m/s,meters per second", "km/h,km/h,kph,kmh,kilometers per hour", "mph,mph,miles per hour", "kn,knots,kn",
	"C,°C,c,celsius", "F,°F,f,fahrenheit", "K,K,kelvin", "sec,seconds,s,sec", "mn,minutes,min", "hr,hours,h,hr", "day,days,d",
	"J,joules,j", "kJ,kJ", "kcal,kcal", "kWh,kWh", "W,watts,w", "kW,kW", "HP,horsepower,hp", "Pa,Pa,pascal", "kPa,kPa", "psi,psi", "atm,atm",
}

var spellings = strings.NewReplacer("metre", "meter", "litre", "liter", "degrees ", "", "²", "2", "³", "3", "_", " ")

func unit(name string) (code, shown string, err error) {
	plain := func(name string) string {
		name = spellings.Replace(strings.ToLower(strings.TrimSpace(name)))
		if len(name) > 2 && !strings.HasSuffix(name, "/s") {
			return strings.TrimSuffix(name, "s")
		}
		return name
	}
	var known []string
	for _, line := range unitNames {
		names := strings.Split(line, ",")
		if slices.ContainsFunc(names[1:], func(own string) bool { return plain(own) == plain(name) }) {
			return names[0], names[1], nil
		}
		known = append(known, names[1])
	}
	return "", "", tools.Errorf(tools.BadArguments, "there is no unit %q; the units are %s", name, strings.Join(known, ", "))
}

type convertArgs struct {
	Value float64 `json:"value"`
	From  string  `json:"from" jsonschema:"a unit, in English"`
	To    string  `json:"to"`
}

func convert(args convertArgs) (string, error) {
	from, given, err := unit(args.From)
	if err != nil {
		return "", err
	}
	to, wanted, err := unit(args.To)
	if err != nil {
		return "", err
	}
	value, err := evaluate(fmt.Sprintf("CONVERT(%s,%q,%q)", strconv.FormatFloat(args.Value, 'f', -1, 64), from, to))
	if err != nil {
		return "", tools.Errorf(tools.BadArguments, "%s and %s do not measure the same thing", given, wanted)
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 6, 64), 64) // the factors hold no more digits
	return fmt.Sprintf("%s %s = %s %s", table.FormatNumber(args.Value), given, table.FormatNumber(value), wanted), nil
}
