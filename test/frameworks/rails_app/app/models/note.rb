class Note < ApplicationRecord
  belongs_to :customer
end
