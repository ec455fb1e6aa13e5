class Customer < ApplicationRecord
  has_many :notes
end
