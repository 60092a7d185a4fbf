// What every shader shares.
