restaurants:
  - {id: RST-101, name: Lemongrass Yard, cuisine: Thai, hours: {opens: "17:00", closes: "22:30", closed_on: [mon]}, minimum_order: 15, delivery_fee: 2.50, delivery_minutes: 40}
  - {id: RST-102, name: Forno Nove, cuisine: Pizza, hours: {opens: "12:00", closes: "00:30"}, minimum_order: 12, delivery_fee: 1.99, delivery_minutes: 30}
  - {id: RST-103, name: Crust and Ladle, cuisine: Breakfast and lunch, hours: {opens: "07:30", closes: "15:00", closed_on: [sun]}, minimum_order: 10, delivery_fee: 3.00, delivery_minutes: 25}
dishes:
  - {id: DISH-101, restaurant_id: RST-101, name: Prawn pad thai, price: 12.50, allergens: [peanuts, egg, shellfish, fish]}
  - {id: DISH-102, restaurant_id: RST-101, name: Chicken green curry, price: 11.95, allergens: [fish]}
  - {id: DISH-103, restaurant_id: RST-101, name: Tofu massaman curry, price: 11.50, allergens: [peanuts, soy], diet: vegan}
  - {id: DISH-104, restaurant_id: RST-101, name: Aubergine and basil stir-fry, price: 10.50, allergens: [soy, gluten], diet: vegan}
  - {id: DISH-105, restaurant_id: RST-101, name: Jasmine rice, price: 3.00, diet: vegan}
  - {id: DISH-106, restaurant_id: RST-102, name: Margherita, price: 9.50, allergens: [gluten, milk], diet: vegetarian}
  - {id: DISH-107, restaurant_id: RST-102, name: Fennel sausage pizza, price: 12.75, allergens: [gluten, milk]}
  - {id: DISH-108, restaurant_id: RST-102, name: Marinara, price: 8.00, allergens: [gluten], diet: vegan}
  - {id: DISH-109, restaurant_id: RST-102, name: Tiramisu, price: 5.50, allergens: [gluten, milk, egg], diet: vegetarian, is_sold_out: true}
  - {id: DISH-110, restaurant_id: RST-103, name: Cheddar and pickle sandwich, price: 5.80, allergens: [gluten, milk, mustard], diet: vegetarian}
  - {id: DISH-111, restaurant_id: RST-103, name: Roast chicken sandwich, price: 6.60, allergens: [gluten, egg]}
  - {id: DISH-112, restaurant_id: RST-103, name: Falafel salad box, price: 7.40, allergens: [sesame], diet: vegan}
  - {id: DISH-113, restaurant_id: RST-103, name: Lentil soup, price: 4.90, diet: vegan}
orders:
  - {id: MEAL-101, state: delivered, restaurant_id: RST-101, lines: [{dish_id: DISH-102, name: Chicken green curry, price: 11.95}, {dish_id: DISH-104, name: Aubergine and basil stir-fry, price: 10.50}, {dish_id: DISH-105, name: Jasmine rice, price: 3.00, quantity: 2}], delivery_fee: 2.50, total: 30.95, address: "14 Alder Row, Bristol", note: Peanut allergy, time: 2026-01-30T19:05, cooking_starts: 2026-01-30T19:10, due: 2026-01-30T19:45}
