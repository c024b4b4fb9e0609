# Words that fictional people, firms and projects are put together from.
first: >-
  Aaliyah Abel Adaeze Adrian Agnes Ahmed Aiko Alba Alec Amira Anders Anika Anton Arjun Astrid Aurora Bashir Beatriz Benedict Bianca
  Bram Bruno Camille Carmen Cedric Celia Chidi Clara Colm Cosima Dalia Darius Declan Delphine Dev Dmitri Edith Efosa Elena Elias
  Eloise Emeka Enzo Esther Ewan Fabian Farah Fenna Fergus Freya Gabriel Gemma Gideon Greta Gustav Hamid Harriet Hector Helga Hiro
  Hugo Ibrahim Ida Ilse Imogen Ines Irina Isaac Ivo Jamal Janek Jasmine Javier Joaquin Judith Julius Kamala Karim Katya Keiko Kenji
  Kieran Kofi Lars Laszlo Layla Leila Leon Lidia Linus Lorna Lucia Luka Magnus Malik Maren Marisol Mateo Matilda Mehmet Mei Milo
  Mira Nadia Naomi Nasser Nell Niamh Nikhil Noor Odile Olga Omar Orla Oscar Paloma Paolo Petra Philippa Piotr Quentin Rafael Rania
  Ravi Renata Rhys Rohan Rosalind Ruben Saoirse Selin Sergio Shona Signe Silas Simone Soren Stella Sunil Talia Tamsin Tariq Thea
  Tobias Tomas Ulla Umar Valentina Vera Viktor Wanjiru Wendell Xavier Ximena Yara Yasmin Yusuf Zainab Zoltan
last: >-
  Abara Achterberg Aguilar Akande Almeida Amundsen Ansah Archer Arslan Baptiste Barzani Bellamy Bergstrom Bhatt Blackwood Bondar
  Brennan Caldwell Camara Carvalho Castellan Chaudhry Chevalier Cienfuegos Coleridge Costa Danjuma Delacroix Demir Desai Devlin
  Dragomir Dunmore Eberhardt Ekwueme Ellery Engel Esposito Fairbairn Falk Farouk Ferreira Fitzroy Fontaine Fujita Galloway Garrido
  Ghosh Gilchrist Gorski Greaves Haddad Halloran Hartmann Hayashi Hendry Holloway Horvat Ibarra Igwe Imai Iqbal Ivanov Jansen Jelinek
  Jovanovic Kamau Kapoor Karlsen Kavanagh Keane Khoury Kowalczyk Kruger Larkin Laurent Lindgren Lombardi Lowther Macready
  Maduro Malhotra Marchetti Mbeki Medina Mendel Moreau Mortimer Nakamura Navarro Nguyen Njoroge Novak Nyberg Obuya Okafor Olander
  Ortega Osgood Pacheco Palmgren Pereira Petrakis Prescott Quigley Quintero Radcliffe Rahman Ramires Rennick Riordan Romano Rosseau
  Saarinen Salazar Sandoval Santoro Schreiber Serrano Shapiro Sinclair Soriano Strand Szabo Takeda Tamura Tennant Thackeray Tiwari
  Torvald Ueda Underhill Urbina Valdez Varga Venter Vidal Vogel Wachowski Wainwright Weiss Whitaker Winslow Xiang Yamada Yardley
  Yilmaz Zamora Zeller Zhou Zubiri
firm: >-
  Alderbrook Amberline Ashcombe Aspenfield Barrowgate Beaconsfold Birchmoor Bluewater Bramblewick Brightmere Brookhaven Calderon
  Cedarholm Clearwell Cliffside Copperleigh Corvane Cresthill Dalewood Deepford Dovecote Driftmark Eastmere Elmstead Emberton
  Evermoor Fairholt Falconridge Fenwick Flintlow Foxglove Galewood Glenmarch Goldcrest Granville Greyfriar Halcyon Harrowby Hazelmoor
  Heathcote Highmarsh Hollins Ironbark Ivydale Juniper Kestrel Kingsmead Lakemont Larkfield Lindenhall Longacre Lowmere Maplecroft
  Marlbank Meadowlark Millbrook Moorgate Newholm Northvale Oakhurst Orrery Ottermill Pembury Pinecrest Quarrow Ravenscar Redfern
  Ridgeway Rookwood Rosedale Rushmere Saltmarsh Sandpiper Silverdale Southwold Starling Stonebeck Summerlea Swiftwater Tallis
  Thornbury Tidewell Underwood Valemont Wexcombe Whitlow Winterby Windrush Wrenfield Yarrow
project: >-
  Acorn Albatross Apricot Atlas Badger Basalt Bison Cairn Canopy Caraway Cinder Citadel Cobalt Comet Condor Coral
  Cypress Dahlia Dolphin Dynamo Eclipse Elder Fathom Fjord Galleon Garnet Gecko Glacier Granite Gryphon Harbour Heron
  Horizon Ibis Indigo Jackdaw Jasper Keystone Kingfisher Lagoon Lantern Lattice Lynx Magpie Mallard Marigold Meridian Mistral Mosaic
  Narwhal Nebula Nimbus Nutmeg Obelisk Ocelot Onyx Orchid Osprey Paprika Pelican Pinnacle Plover Prairie Puffin Quartz Quiver Rampart
  Saffron Sequoia Sextant Sorrel Sparrow Spindle Summit Sundial Talon Tamarind Tempest Thistle Topaz Trellis Tundra Vanguard
  Vertex Walnut Wombat Zenith Zephyr
street: >-
  Acacia Beech Chapel Church Cooper Dock Elm Ferry Foundry Garden Hawthorn Laurel Linden Market Mill Orchard Park Poplar Quarry
  Station Tanner Victoria Water Weaver
