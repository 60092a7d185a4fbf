# Writes a town of 20,000 entities: 100 by 100 plots, each with a building and something beside its street.
# The benchmark's eye, at 0,1.7,28, looks down the middle street.
BEGIN {
    print "world flat size=1500\nfog off\nf 0 0 28"
    buildings = split("house house_blue house_brick house_rose inn shop", building)
    fittings = split("tree lamp statue stall barrel", fitting)
    for (kind = 1; kind <= buildings; kind++) {
        print "m builtin:" building[kind] ".obj"
        for (plot = 0; plot < 10000; plot++)
            if ((plot * 7 + int(plot / 100)) % buildings + 1 == kind)
                print "e", x(plot), 0, z(plot), 0, (plot % 2 ? 90 : 270) "deg", 0
    }
    for (kind = 1; kind <= fittings; kind++) {
        print "m builtin:" fitting[kind] ".obj"
        for (plot = 0; plot < 10000; plot++)
            if ((plot + int(plot / 100)) % fittings + 1 == kind)
                print "e", x(plot) + (plot % 2 ? 5.5 : -5.5), 0, z(plot) + 3, 0, plot % 360 "deg", 0
    }
}

# Plots stand back to back, in pairs of columns.
function x(plot) { return int(plot % 100 / 2) * 28 - 686 + (plot % 2 ? 4.5 : -4.5) }
function z(plot) { return int(plot / 100) * 11 - 550 }
